package dev.mullion.store.load;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.sort.Buckets;
import dev.mullion.store.index.RunWriter;
import dev.mullion.store.merge.RunLayout;
import dev.mullion.store.table.BucketHash;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableMetadata;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a load's rows into their buckets. Blocks wait until each bucket would get a fair piece of
 * them. Without a hash key the rows of a partition fill one bucket at a time, for fewer files.
 */
final class BucketWriter implements Closeable {
    static final int PIECE_ROWS = 4096;

    /** The blocks that wait may take this share of the memory. */
    private static final int WAITING_SHARES = 8;

    private final RunWriter runs;
    private final List<TableMetadata.Partition> partitions;
    private final @Nullable BucketHash hash;
    private final int[] bucketColumns;
    private final long maxWaitingBytes;
    private final long firstTurn;

    private final List<Block> waiting = new ArrayList<>();
    private final List<int[]> waitingTargets = new ArrayList<>();

    private final List<Target> targets = new ArrayList<>();

    /** For each of the partitions, how many targets it has, or 0 if it has had no row yet. */
    private int[] targetCounts = {};

    private int[] firstTargets = {};

    private long waitingRows;
    private long waitingBytes;

    /** A bucket, or with no hash key a whole partition. */
    private static final class Target {
        private final TableMetadata.Partition partition;
        private final int number;
        private long rows;
        private int turn;

        Target(TableMetadata.Partition partition, int number) {
            this.partition = partition;
            this.number = number;
        }
    }

    /**
     * @param partitions a list that may grow, into which {@link #add} is given positions
     */
    BucketWriter(LoadPlan plan, List<TableMetadata.Partition> partitions, int worker, long memory) {
        TableMetadata table = plan.table();
        this.partitions = partitions;
        maxWaitingBytes = memory / WAITING_SHARES;
        runs =
                new RunWriter(
                        plan.tableDirectory(),
                        RunLayout.of(table, table.base()),
                        true,
                        plan.derivations(),
                        memory - maxWaitingBytes);
        bucketColumns = table.bucketColumns().stream().mapToInt(Integer::intValue).toArray();
        hash = bucketColumns.length == 0 ? null : BucketHash.of(table);
        firstTurn = plan.snapshot() + worker;
    }

    /**
     * @param partitionOfRow each row's position in the list of partitions
     */
    void add(Block block, int[] partitionOfRow) throws IOException {
        if (block.rows() == 0) {
            return;
        }
        waiting.add(block);
        waitingTargets.add(targets(block, partitionOfRow));
        waitingRows += block.rows();
        waitingBytes += block.byteSize();
        if (waitingRows >= (long) PIECE_ROWS * targets.size() || waitingBytes > maxWaitingBytes) {
            scatter();
        }
    }

    /** Writes all rows so far, and gives up the files since the last call, the oldest first. */
    List<DataFile> finish() throws IOException {
        if (!waiting.isEmpty()) {
            scatter();
        }
        return runs.finish();
    }

    @Override
    public void close() throws IOException {
        runs.close();
    }

    private int[] targets(Block block, int[] partitionOfRow) {
        if (firstTargets.length < partitions.size()) {
            firstTargets = Arrays.copyOf(firstTargets, 2 * partitions.size());
            targetCounts = Arrays.copyOf(targetCounts, firstTargets.length);
        }
        int[] result =
                hash == null ? new int[block.rows()] : hash.hashes(block.project(bucketColumns));
        for (int row = 0; row < result.length; row++) {
            int partition = partitionOfRow[row];
            if (targetCounts[partition] == 0) {
                addTargets(partition);
            }
            result[row] =
                    firstTargets[partition]
                            + BucketHash.bucketOf(result[row], targetCounts[partition]);
        }
        return result;
    }

    private void addTargets(int position) {
        TableMetadata.Partition partition = partitions.get(position);
        firstTargets[position] = targets.size();
        targetCounts[position] = hash == null ? 1 : partition.buckets();
        for (int number = 0; number < targetCounts[position]; number++) {
            targets.add(new Target(partition, number));
        }
    }

    private void scatter() throws IOException {
        Block block = Block.concat(waiting);
        int[] targetOfRow = new int[block.rows()];
        int filled = 0;
        for (int[] part : waitingTargets) {
            System.arraycopy(part, 0, targetOfRow, filled, part.length);
            filled += part.length;
        }
        waiting.clear();
        waitingTargets.clear();
        waitingRows = 0;
        waitingBytes = 0;
        Buckets sorted = Buckets.of(targetOfRow, targets.size());
        for (int number = 0; number < targets.size(); number++) {
            int rows = sorted.size(number);
            if (rows > 0) {
                runs.add(
                        bucket(targets.get(number), rows),
                        rows == block.rows()
                                ? block
                                : block.gather(
                                        sorted.rows(), sorted.start(number), sorted.end(number)));
            }
        }
    }

    private DataFile.Bucket bucket(Target target, int rows) {
        int count = target.partition.buckets();
        if (target.rows >= RunWriter.MAX_FILE_ROWS) {
            target.rows = 0;
            target.turn++;
        }
        target.rows += rows;
        int number = hash == null ? (int) ((firstTurn + target.turn) % count) : target.number;
        return new DataFile.Bucket(TableMetadata.BASE_ID, target.partition.id(), number, count);
    }
}
