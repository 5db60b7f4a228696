package dev.mullion.columnar.window;

import dev.mullion.columnar.Heap;
import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.ColumnBuilder;

/**
 * Limits the results that are each as large as a frame, such as a bitmap or a list for each row.
 */
final class FrameResults {
    private static final long MAX_BYTES = Math.min(1L << 29, Heap.bytesPerJob() / 12);

    private FrameResults() {}

    static void check(ColumnBuilder results) {
        if (results instanceof BytesColumnBuilder && results.byteSize() > MAX_BYTES) {
            throw new UserError(
                    "The bitmaps, lists or texts that a window aggregate gives for "
                            + results.size()
                            + " rows take more than "
                            + (MAX_BYTES >> 20)
                            + " MB. Narrow the frame, aggregate with GROUP BY first, or ask only for a count, as bitmap_union_count and hll_union_agg do.");
        }
    }
}
