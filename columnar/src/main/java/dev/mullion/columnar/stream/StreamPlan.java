package dev.mullion.columnar.stream;

import dev.mullion.columnar.Heap;
import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.window.WindowPlan;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A window over a stream. If the input {@code retracts}, its blocks have one more column, which is
 * 1 for a row that comes and -1 for one that goes.
 *
 * @param operands the input's columns that the order or a call reads
 * @param clocks the input's columns that get the time at which a row arrives
 * @param limit set if only the first rows of each partition are wanted
 * @param timeout the microseconds after which a row stops waiting for the rows that follow it
 * @param partitionBytes the most that one partition may hold, or 0 for a share of the heap
 */
public record StreamPlan(
        WindowPlan window,
        Mode mode,
        boolean retracts,
        List<Integer> operands,
        List<Integer> clocks,
        @Nullable Limit limit,
        long timeout,
        long partitionBytes)
        implements Serializable {

    /** A time that comes only with the end of the input. */
    public static final long NEVER = Long.MAX_VALUE;

    /** An evaluation takes about ten times the bytes of its rows. */
    private static final int PARTITIONS_IN_HEAP = 16;

    /** Spares most partitions the question to the JVM. */
    private static final long ALWAYS_FITS = 1 << 12;

    private static final long MAX_PARTITION_BYTES = 1L << 30;

    public enum Mode {
        /** Ordered by the event time. Each row is put out once, when its frames are closed. */
        EVENT_TIME,
        /** The same, by the time at which rows arrive. */
        PROCESSING_TIME,
        /** Results are put out at once, and corrected when later rows change them. */
        CHANGELOG
    }

    /** Only the rows in which this call gives at most this rank are wanted. */
    public record Limit(int call, long rank) implements Serializable {}

    /** The time attribute of a window that is not a changelog. */
    public int timeColumn() {
        return window.order().get(0).column();
    }

    /** No rows of the input. */
    Block noRows() {
        return new Block(
                0,
                window.types().subList(0, window.inputWidth()).stream()
                        .map(type -> ColumnBuilder.of(type).build())
                        .toArray(Column[]::new));
    }

    /** By the heap of the worker that asks. With keys, another worker may have as large a one. */
    long maxPartitionBytes() {
        long share =
                Heap.bytesPerJob() / PARTITIONS_IN_HEAP / (window.partition().isEmpty() ? 1 : 2);
        return Math.min(MAX_PARTITION_BYTES, partitionBytes > 0 ? partitionBytes : share);
    }

    void checkSize(long rows, long bytes) {
        if (bytes > ALWAYS_FITS && bytes > maxPartitionBytes()) {
            throw new UserError(
                    "One partition of a streaming window holds "
                            + rows
                            + " rows, more than the "
                            + (maxPartitionBytes() >> 10)
                            + " KB that it may take in memory. Add a column to PARTITION BY, order"
                            + " by a time attribute and bound the frame, or give the process more"
                            + " memory ('mullion.window.stream-partition-size' sets the limit).");
        }
    }
}
