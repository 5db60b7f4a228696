package dev.mullion.store.load;

import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.io.Location;
import dev.mullion.store.table.TableMetadata;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;

/**
 * All that a load's writers and its committer need, in whichever process they run.
 *
 * @param snapshot the table's newest snapshot when the load began
 * @param targets the position in the table of each column of the input
 */
public record LoadPlan(
        String id,
        Location warehouse,
        TableName name,
        String tableId,
        Location tableDirectory,
        Kind kind,
        long snapshot,
        TableMetadata table,
        List<Integer> targets,
        LoadOptions options,
        Instant startTime)
        implements Serializable {

    /** How a load relates to its table. */
    public enum Kind {
        PLAIN,
        /** The table gets its name only once the load has committed. */
        NEW_TABLE,
        /** The rows derive from those that they replace, so no other commit may come between. */
        REWRITE
    }

    public boolean createsTable() {
        return kind == Kind.NEW_TABLE;
    }

    public List<ColumnDefinition> targetColumns() {
        return targets.stream().map(table.definition().columns()::get).toList();
    }

    Location skippedRowsDirectory() {
        return warehouse.resolve("skipped").resolve(id);
    }
}
