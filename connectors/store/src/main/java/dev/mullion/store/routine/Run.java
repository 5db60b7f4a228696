package dev.mullion.store.routine;

import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.table.TableMetadata;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/**
 * One stretch of a job's work, from a start to the next pause, failure or change of the table.
 *
 * @param columns the table's when the run was planned, and likewise {@code partitions}
 */
public record Run(
        String job,
        String id,
        Tolerance tolerance,
        List<ColumnDefinition> columns,
        Set<Integer> partitions)
        implements Serializable {

    /** Whether a message would now be read into other columns. */
    public boolean missesColumnsOf(TableMetadata table) {
        return !columns.equals(table.definition().storedColumns());
    }

    /** Whether a row that found no partition might now find one. */
    boolean missesPartitionsOf(TableMetadata table) {
        return !partitions.containsAll(table.livePartitionIds());
    }
}
