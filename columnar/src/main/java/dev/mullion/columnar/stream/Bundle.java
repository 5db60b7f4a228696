package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.hash.RowHasher;
import dev.mullion.columnar.sort.Buckets;
import dev.mullion.columnar.sort.SortKey;
import java.util.List;
import java.util.function.Consumer;

/**
 * Encoded rows whose partitions all hash to one bin. They travel, and wait in state, as they are.
 *
 * @param first the least time among the rows, in microseconds
 * @param weight the bytes that the rows take once decoded
 */
@SuppressWarnings("ArrayRecordComponent")
public record Bundle(int bin, long first, int rows, int weight, byte[] bytes) {

    /** Savepoints depend on this number. It is also the most workers that a window keeps busy. */
    public static final int BINS = 256;

    /** Divides rows by bin. */
    public static void deal(StreamPlan plan, Block rows, BlockCodec codec, Consumer<Bundle> out) {
        Buckets bins = Buckets.of(binsOf(rows, plan.window().partition()), BINS);
        Block dealt = rows.gather(bins.rows());
        for (int bin = 0; bin < BINS; bin++) {
            if (bins.size(bin) > 0) {
                out.accept(of(plan, bin, dealt, bins.start(bin), bins.end(bin), codec));
            }
        }
    }

    static int[] binsOf(Block rows, List<SortKey> keys) {
        return RowHasher.chooseEach(RowHasher.hash(rows, keys), BINS, 0);
    }

    static Bundle of(StreamPlan plan, int bin, Block rows, int from, int to, BlockCodec codec) {
        long first = StreamPlan.NEVER;
        if (plan.mode() == StreamPlan.Mode.EVENT_TIME) {
            long[] times = ((LongColumn) rows.column(plan.timeColumn())).values();
            for (int row = from; row < to; row++) {
                first = Math.min(first, times[row]);
            }
        }
        byte[] bytes = codec.encode(rows, from, to);
        long weight = Math.max(bytes.length, (long) Long.BYTES * rows.width() * (to - from));
        return new Bundle(bin, first, to - from, Math.toIntExact(weight), bytes);
    }
}
