package dev.mullion.store.load;

import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableMetadata;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one writer hands to the commit.
 *
 * @param plan as the writer had it, which in a stream follows the table
 * @param worker of two writers' rows, those of the higher one count as later
 * @param seen the newest snapshot that the writer knew of
 * @param files those of every index, the oldest first
 * @param newPartitions the partitions that the writer made up, under the ids that its files have
 * @param rows how many rows it took, before any were merged
 * @param firstProblem why the first of the skipped rows was skipped
 */
public record LoadPart(
        LoadPlan plan,
        int worker,
        long seen,
        List<DataFile> files,
        List<TableMetadata.Partition> newPartitions,
        long rows,
        long skipped,
        @Nullable String firstProblem)
        implements Serializable {
    boolean isEmpty() {
        return rows + skipped == 0;
    }
}
