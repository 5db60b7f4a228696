package dev.mullion.store.load;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableMetadata;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts rows in their stored form into the partitions, buckets and indexes that one plan knows. */
final class PartWriter implements Closeable {
    private final PartitionRouter router;
    private final BucketWriter buckets;

    /**
     * @param newPartitions those that were made up for the files
     */
    record Written(List<DataFile> files, List<TableMetadata.Partition> newPartitions) {}

    PartWriter(LoadPlan plan, int worker, long memory) {
        router = new PartitionRouter(plan);
        buckets = new BucketWriter(plan, router.partitions(), worker, memory);
    }

    /** What {@link #add} needs to know of the rows. One that has no partition gets a problem. */
    int[] route(Block rows, RowProblems problems) {
        return router.route(rows, problems);
    }

    /** Takes the rows that have no problem, and returns how many they are. */
    int add(Block rows, int[] routes, RowProblems problems) throws IOException {
        if (problems.isEmpty()) {
            buckets.add(rows, routes);
            return rows.rows();
        }
        int[] kept =
                IntStream.range(0, rows.rows()).filter(row -> problems.get(row) == null).toArray();
        buckets.add(rows.gather(kept), Arrays.stream(kept).map(row -> routes[row]).toArray());
        return kept.length;
    }

    /** Writes the rows since the last call, and gives their files up. */
    Written finish() throws IOException {
        List<DataFile> files = buckets.finish();
        Set<Integer> used =
                files.stream().map(file -> file.bucket().partition()).collect(Collectors.toSet());
        return new Written(
                files,
                router.partitions().stream()
                        .filter(partition -> partition.id() < 0 && used.contains(partition.id()))
                        .toList());
    }

    @Override
    public void close() throws IOException {
        buckets.close();
    }
}
