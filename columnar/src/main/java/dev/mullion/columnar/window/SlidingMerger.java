package dev.mullion.columnar.window;

import dev.mullion.columnar.aggregate.Accumulator;
import dev.mullion.columnar.aggregate.Merges;
import dev.mullion.columnar.block.Column;
import java.util.function.Supplier;

/**
 * Aggregates moving spans of one column at O(1) a row, whatever their width, by the two-stack
 * method (Tangwongsan, Hirzel and Schneider). Each span is a suffix that ends at a pivot plus a
 * prefix that starts there. When a span's start passes the pivot, the pivot jumps to the span's
 * end, so no row is in more than one suffix and one prefix.
 */
final class SlidingMerger {
    private final Accumulator suffixes;
    private final Accumulator prefixes;
    private final Merges suffixLinks = new Merges();
    private final Merges prefixLinks = new Merges();
    private final Merges suffixPicks = new Merges();
    private final Merges prefixPicks = new Merges();

    SlidingMerger(Supplier<Accumulator> accumulators) {
        suffixes = accumulators.get();
        prefixes = accumulators.get();
    }

    /**
     * Merges into each row's slot of {@code results} the part of its span that lies in the column.
     *
     * @param base the position of the column's first row
     */
    void merge(Column values, int base, Spans spans, Accumulator results) {
        for (int row = 0; row < spans.starts().length; ) {
            row = mergeWhileAdvancing(values, base, spans, row, results);
        }
    }

    /** Returns the first row whose span steps back, which needs a fresh start. */
    private int mergeWhileAdvancing(
            Column values, int base, Spans spans, int firstRow, Accumulator results) {
        int[] starts = spans.starts();
        int[] ends = spans.ends();
        int origin = Math.max(base, starts[firstRow]);
        int limit = base + values.size() - origin;
        int pivot = 0;
        int lastStart = 0;
        int reached = 0;
        int row = firstRow;
        for (; row < starts.length; row++) {
            int start = Math.max(starts[row], base) - origin;
            int end = Math.min(ends[row] - origin, limit);
            if (end <= start) {
                continue;
            }
            if (start < lastStart || end < reached) {
                break;
            }
            lastStart = start;
            if (start >= reached) {
                pivot = start;
                reached = start;
            } else if (start > pivot) {
                for (int slot = end - 2; slot >= start; slot--) {
                    suffixLinks.add(slot, slot + 1);
                }
                pivot = end;
                reached = end;
            }
            for (int slot = Math.max(reached, pivot + 1); slot < end; slot++) {
                prefixLinks.add(slot, slot - 1);
            }
            reached = end;
            if (start < pivot) {
                suffixPicks.add(row, start);
            }
            if (end > pivot) {
                prefixPicks.add(row, end - 1);
            }
        }
        apply(suffixes, suffixLinks, suffixPicks, values, origin - base, reached, results);
        apply(prefixes, prefixLinks, prefixPicks, values, origin - base, reached, results);
        return row;
    }

    private static void apply(
            Accumulator partials,
            Merges links,
            Merges picks,
            Column values,
            int from,
            int rows,
            Accumulator results) {
        if (!picks.isEmpty()) {
            partials.load(values, from, from + rows);
            links.apply(partials, partials);
            picks.apply(results, partials);
        }
    }
}
