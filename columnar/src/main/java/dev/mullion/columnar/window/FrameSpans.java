package dev.mullion.columnar.window;

import dev.mullion.columnar.block.Columns;
import java.util.Arrays;
import java.util.List;

/** Works out the positions that a frame covers, for every row of a chunk. */
final class FrameSpans {
    private FrameSpans() {}

    enum Side {
        START,
        END
    }

    static List<Spans> of(Frame frame, ChunkView view) {
        Spans whole =
                new Spans(
                        bound(frame.unit(), frame.start(), Side.START, view),
                        bound(frame.unit(), frame.end(), Side.END, view));
        if (frame.exclusion() == Frame.Exclusion.NO_OTHERS) {
            return List.of(whole);
        }
        Spans current = new Spans(positions(Side.START, view), positions(Side.END, view));
        Spans excluded =
                frame.exclusion() == Frame.Exclusion.CURRENT_ROW
                        ? current
                        : new Spans(view.peerStarts(), view.peerEnds());
        Spans before = new Spans(whole.starts(), least(whole.ends(), excluded.starts()));
        Spans after = new Spans(greatest(whole.starts(), excluded.ends()), whole.ends());
        if (frame.exclusion() != Frame.Exclusion.TIES) {
            return List.of(before, after);
        }
        Spans itself =
                new Spans(
                        greatest(whole.starts(), current.starts()),
                        least(whole.ends(), current.ends()));
        return List.of(before, itself, after);
    }

    private static int[] bound(Frame.Unit unit, Frame.Bound bound, Side side, ChunkView view) {
        if (bound.kind() == Frame.Bound.Kind.UNBOUNDED) {
            return side == Side.START ? view.partitionStarts() : view.partitionEnds();
        }
        if (!bound.hasOffset()) {
            return unit == Frame.Unit.ROWS ? positions(side, view) : peers(side, view);
        }
        long steps = bound.steps() + (side == Side.END ? 1 : 0);
        return switch (unit) {
            case ROWS -> rowsAway(steps, view);
            case GROUPS -> groupsAway(steps, view);
            case RANGE -> RangeSearch.find(bound, side, view);
        };
    }

    static int[] peers(Side side, ChunkView view) {
        return side == Side.START ? view.peerStarts() : view.peerEnds();
    }

    private static int[] positions(Side side, ChunkView view) {
        int first = view.base() + (side == Side.END ? 1 : 0);
        return Columns.sequence(first, first + view.size());
    }

    private static int[] rowsAway(long steps, ChunkView view) {
        int[] bounds = new int[view.size()];
        int base = view.base();
        int distance = (int) Math.min(Math.abs(steps), Integer.MAX_VALUE);
        if (steps < 0) {
            int[] starts = view.partitionStarts();
            for (int row = 0; row < bounds.length; row++) {
                bounds[row] = Math.max(starts[row], base + row - distance);
            }
        } else {
            int[] ends = view.partitionEnds();
            for (int row = 0; row < bounds.length; row++) {
                bounds[row] = base + row + Math.min(ends[row] - base - row, distance);
            }
        }
        return bounds;
    }

    private static int[] groupsAway(long steps, ChunkView view) {
        Marks groups = view.rows().marks(MarkRule.peers(view.plan()));
        int[] starts = view.partitionStarts();
        int[] ends = view.partitionEnds();
        int[] bounds = new int[view.size()];
        // Two passes, because the ranks and the bounds may lie in different chunks.
        for (int row = 0; row < bounds.length; row++) {
            bounds[row] = groups.rank(view.base() + row + 1) - 1;
        }
        for (int row = 0; row < bounds.length; row++) {
            bounds[row] =
                    Math.max(starts[row], Math.min(ends[row], groups.select(bounds[row] + steps)));
        }
        return bounds;
    }

    private static int[] least(int[] left, int[] right) {
        int[] least = new int[left.length];
        Arrays.setAll(least, row -> Math.min(left[row], right[row]));
        return least;
    }

    private static int[] greatest(int[] left, int[] right) {
        int[] greatest = new int[left.length];
        Arrays.setAll(greatest, row -> Math.max(left[row], right[row]));
        return greatest;
    }
}
