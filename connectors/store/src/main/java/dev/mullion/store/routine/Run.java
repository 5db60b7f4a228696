package dev.mullion.store.routine;

import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.table.TableMetadata;
import java.io.Serializable;
import java.util.List;

/**
 * One stretch of a job's work, from a start to the next pause, failure or change of the table.
 *
 * @param columns the table's when the run was planned
 */
public record Run(String job, String id, Tolerance tolerance, List<ColumnDefinition> columns)
        implements Serializable {

    /** Whether a message would now be read into other columns. */
    public boolean missesColumnsOf(TableMetadata table) {
        return !columns.equals(table.definition().storedColumns());
    }
}
