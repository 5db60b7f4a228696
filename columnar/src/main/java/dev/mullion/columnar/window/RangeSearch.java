package dev.mullion.columnar.window;

import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.sort.SortKey;
import dev.mullion.columnar.window.FrameSpans.Side;

/**
 * Finds a RANGE bound with an offset: for each row, the first position that is not before its
 * target. A cursor follows the targets, so a row costs O(1) on average. It can also step back, as
 * adding months does at the end of a long month. The bound of a NULL key is that of its peers.
 */
final class RangeSearch {
    private RangeSearch() {}

    static int[] find(Frame.Bound bound, Side side, ChunkView view) {
        SortKey key = view.plan().order().get(0);
        Column ownKeys = view.column(key.column());
        RangeTargets targets = RangeTargets.of(ownKeys, key, bound, side);
        SortedRows rows = view.rows();
        int[] partitionStarts = view.partitionStarts();
        int[] partitionEnds = view.partitionEnds();
        int[] bounds =
                ownKeys.nulls() == null
                        ? new int[view.size()]
                        : FrameSpans.peers(side, view).clone();

        int chunk = view.index();
        RangeTargets.Probe keys = targets.against(ownKeys);
        RangeTargets.Probe lastKeys =
                rows.chunks() == 1 ? keys : targets.against(lastKeys(rows, key));
        int cursor = view.base();
        for (int row = 0; row < bounds.length; row++) {
            if (ownKeys.isNull(row)) {
                continue;
            }
            int wanted = advance(lastKeys, row, chunk, 0, rows.chunks() - 1);
            if (wanted != chunk) {
                chunk = wanted;
                keys = targets.against(rows.chunk(chunk).column(key.column()));
            }
            int base = rows.start(chunk);
            int from = Math.max(partitionStarts[row] - base, 0);
            int to = Math.min(partitionEnds[row], rows.start(chunk + 1)) - base;
            cursor =
                    base
                            + advance(
                                    keys,
                                    row,
                                    Math.max(from, Math.min(to, cursor - base)),
                                    from,
                                    to);
            bounds[row] = cursor;
        }
        return bounds;
    }

    /** Moves a cursor to the first key that is not before the row's target, within the limits. */
    private static int advance(RangeTargets.Probe keys, int row, int cursor, int from, int to) {
        int at = cursor;
        while (at < to && keys.isBefore(at, row)) {
            at++;
        }
        while (at > from && !keys.isBefore(at - 1, row)) {
            at--;
        }
        return at;
    }

    private static Column lastKeys(SortedRows rows, SortKey key) {
        int[] last = {1};
        return rows.memo()
                .get(
                        key,
                        () ->
                                Columns.concat(
                                        rows.summaries().stream()
                                                .map(
                                                        summary ->
                                                                summary.ends()
                                                                        .column(key.column())
                                                                        .gather(last))
                                                .toList()));
    }
}
