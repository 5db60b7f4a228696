package dev.mullion.columnar.window;

import dev.mullion.columnar.aggregate.Accumulator;
import dev.mullion.columnar.aggregate.Merges;
import dev.mullion.columnar.block.Block;
import java.util.function.Supplier;

/**
 * Aggregates moving spans of one block at O(1) a row, whatever their width, by the two-stack method
 * (Tangwongsan, Hirzel and Schneider). Each span is a suffix that ends at a pivot plus a prefix
 * that starts there. When a span's start passes the pivot, the pivot jumps to the span's end, so no
 * row is in more than one suffix and one prefix.
 */
final class SlidingMerger {
    /** Partial results for about this many rows stay in the cache. */
    private static final int ROWS_AT_ONCE = 1024;

    private final Partials suffixes;
    private final Partials prefixes;

    SlidingMerger(Supplier<Accumulator> accumulators) {
        suffixes = new Partials(accumulators.get());
        prefixes = new Partials(accumulators.get());
    }

    /**
     * Merges into each row's slot of {@code results} the part of its span that lies in the block.
     *
     * @param base the position of the block's first row
     */
    void merge(Block values, int base, Spans spans, Accumulator results) {
        suffixes.reserve(spans.starts().length);
        prefixes.reserve(spans.starts().length);
        for (int row = 0; row < spans.starts().length; ) {
            row = mergeWhileAdvancing(values, base, spans, row, results);
        }
    }

    /** Returns the row at which to start afresh: its span steps back, or shares no earlier row. */
    private int mergeWhileAdvancing(
            Block values, int base, Spans spans, int firstRow, Accumulator results) {
        int[] starts = spans.starts();
        int[] ends = spans.ends();
        int origin = Math.max(base, starts[firstRow]);
        int limit = base + values.rows() - origin;
        int pivot = 0;
        int lastStart = 0;
        int reached = 0;
        int suffixPicks = 0;
        int prefixPicks = 0;
        int row = firstRow;
        for (; row < starts.length; row++) {
            int start = Math.max(starts[row], base) - origin;
            int end = Math.min(ends[row] - origin, limit);
            if (end <= start) {
                continue;
            }
            if (start < lastStart
                    || end < reached
                    || (start >= reached && reached >= ROWS_AT_ONCE)) {
                break;
            }
            if (start > pivot) {
                prefixes.links.addChain(pivot, 1, reached - pivot);
                pivot = start >= reached ? start : end;
                suffixes.links.addChain(pivot - 1, -1, pivot - start);
            }
            lastStart = start;
            reached = end;
            suffixes.pickingRows[suffixPicks] = row;
            suffixes.pickedSlots[suffixPicks] = start;
            suffixPicks += start < pivot ? 1 : 0;
            prefixes.pickingRows[prefixPicks] = row;
            prefixes.pickedSlots[prefixPicks] = end - 1;
            prefixPicks += end > pivot ? 1 : 0;
        }
        prefixes.links.addChain(pivot, 1, reached - pivot);
        suffixes.mergeInto(results, values, origin - base, reached, suffixPicks);
        prefixes.mergeInto(results, values, origin - base, reached, prefixPicks);
        return row;
    }

    /** The suffixes or the prefixes: how to link them up, and which one each result needs. */
    private static final class Partials {
        private final Accumulator slots;
        private final Merges links = new Merges();
        private int[] pickingRows = {};
        private int[] pickedSlots = {};

        Partials(Accumulator slots) {
            this.slots = slots;
        }

        void reserve(int rows) {
            if (pickingRows.length < rows) {
                pickingRows = new int[rows + rows / 4];
                pickedSlots = new int[pickingRows.length];
            }
        }

        void mergeInto(Accumulator results, Block values, int from, int rows, int picks) {
            if (picks > 0) {
                slots.load(values, from, from + rows);
                links.apply(slots, slots);
                results.merge(pickingRows, slots, pickedSlots, picks);
            }
        }
    }
}
