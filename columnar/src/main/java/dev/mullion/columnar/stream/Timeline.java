package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.window.PartitionKernels;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Partitions in time order during one evaluation. Each has its past rows, then the rows that are
 * put out now, then those that go on waiting. Calls first lower {@link #readyEnds}, and once they
 * are evaluated say which past rows they will need again.
 */
final class Timeline {
    final PartitionKernels.Sorted sorted;
    final long[] times;
    final long closed;

    /** For each partition, and after the last. */
    final int[] starts;

    /** For each partition, the first row that has not been put out before. */
    final int[] pastEnds;

    /** For each partition, the first row that is not put out now. */
    final int[] readyEnds;

    /** For each partition, where the unbroken run of rows that are kept begins. */
    final int[] keptStarts;

    /** Flags rows before that run which are kept too. */
    final boolean[] singled;

    /** For each partition, when its first waiting row may be ready even if no other comes. */
    final long[] readyTimes;

    /** For each partition, when no frame will reach its rows any more. */
    final long[] expiries;

    private int[] emitted = {};
    private int[] partitionOfEmitted = {};

    Timeline(PartitionKernels.Sorted sorted, int timeColumn, Batch batch, int[] starts) {
        this.sorted = sorted;
        this.starts = starts;
        times = ((LongColumn) sorted.column(timeColumn)).values();
        closed = batch.closed();
        int partitions = batch.partitions();
        pastEnds = new int[partitions];
        Arrays.setAll(pastEnds, p -> starts[p] + batch.held().get(p).pastRows());
        readyEnds = Arrays.copyOfRange(starts, 1, partitions + 1);
        keptStarts = new int[partitions];
        singled = new boolean[times.length];
        readyTimes = new long[partitions];
        Arrays.fill(readyTimes, StreamPlan.NEVER);
        expiries = new long[partitions];
        Arrays.fill(expiries, Long.MIN_VALUE);
    }

    int partitions() {
        return pastEnds.length;
    }

    int end(int partition) {
        return starts[partition + 1];
    }

    void waitFrom(int partition, int position) {
        readyEnds[partition] =
                Math.max(pastEnds[partition], Math.min(readyEnds[partition], position));
    }

    /** Settles which rows are put out now. */
    void settle() {
        int count = 0;
        for (int p = 0; p < partitions(); p++) {
            count += readyEnds[p] - pastEnds[p];
            keptStarts[p] = readyEnds[p];
        }
        emitted = new int[count];
        partitionOfEmitted = new int[count];
        for (int p = 0, at = 0; p < partitions(); p++) {
            for (int position = pastEnds[p]; position < readyEnds[p]; position++, at++) {
                emitted[at] = position;
                partitionOfEmitted[at] = p;
            }
        }
    }

    int[] emitted() {
        return emitted;
    }

    int[] partitionOfEmitted() {
        return partitionOfEmitted;
    }

    /** Keeps the rows from this position on, however long it is until the partition's next row. */
    void keepFrom(int partition, long position) {
        keepUntil(partition, position, StreamPlan.NEVER);
    }

    void keepUntil(int partition, long position, long expiry) {
        keptStarts[partition] =
                (int) Math.max(starts[partition], Math.min(keptStarts[partition], position));
        expiries[partition] = Math.max(expiries[partition], expiry);
    }

    /**
     * Keeps the first {@code count} rows from a position, in steps of 1 or -1, that are not NULL.
     */
    void keepValues(int partition, int from, int step, long count, boolean @Nullable [] nulls) {
        expiries[partition] = StreamPlan.NEVER;
        long left = count;
        for (int position = from;
                left > 0 && position >= starts[partition] && position < readyEnds[partition];
                position += step) {
            if (nulls == null || !nulls[position]) {
                singled[position] = true;
                left--;
            }
        }
    }

    boolean isKept(int partition, int position) {
        return position >= keptStarts[partition] || singled[position];
    }

    /** The first row of the peer group that is some groups before a position's, or the end's. */
    int groupsBack(int partition, int position, long groups) {
        int at = position;
        while (at < end(partition) && !sorted.startsPeers(at)) {
            at--;
        }
        for (long left = groups; left > 0 && at > starts[partition]; left--) {
            do {
                at--;
            } while (!sorted.startsPeers(at));
        }
        return at;
    }
}
