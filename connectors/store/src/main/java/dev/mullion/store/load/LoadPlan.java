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
 * @param createsTable whether the table gets its name only once the load has committed
 * @param snapshot the table's newest snapshot when the load began
 * @param targets the position in the table of each column of the input
 */
public record LoadPlan(
        String id,
        Location warehouse,
        TableName name,
        String tableId,
        Location tableDirectory,
        boolean createsTable,
        long snapshot,
        TableMetadata table,
        List<Integer> targets,
        LoadOptions options,
        Instant startTime)
        implements Serializable {

    public List<ColumnDefinition> targetColumns() {
        return targets.stream().map(table.definition().columns()::get).toList();
    }

    Location skippedRowsDirectory() {
        return warehouse.resolve("skipped").resolve(id);
    }
}
