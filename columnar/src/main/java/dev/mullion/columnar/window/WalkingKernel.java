package dev.mullion.columnar.window;

import dev.mullion.columnar.block.Column;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates an aggregate that has no mergeable partial results, by moving one frame along the rows.
 * The frame carries over from chunk to chunk, and rows with the same frame share one result.
 */
final class WalkingKernel implements WindowKernel {
    private static final int MAX_SPANS = 3;

    private final Frame frame;
    private final FrameRows aggregate;
    private final int[] heldStarts = new int[MAX_SPANS];
    private final int[] heldEnds = new int[MAX_SPANS];
    private @Nullable SortedRows heldRows;

    WalkingKernel(Frame frame, FrameRows aggregate) {
        this.frame = frame;
        this.aggregate = aggregate;
    }

    @Override
    public Column evaluate(ChunkView view) {
        SortedRows rows = view.rows();
        if (!aggregate.begin() || rows != heldRows) {
            clear();
            heldRows = rows;
        }
        List<Spans> spans = view.spans(frame);
        Cursor leaving = new Cursor(rows);
        Cursor entering = new Cursor(rows);
        int[] results = new int[view.size()];
        int emitted = 0;
        for (int row = 0; row < results.length; row++) {
            if (row == 0 || !isHeld(spans, row)) {
                move(spans, row, leaving, entering);
                aggregate.emit();
                emitted++;
            }
            results[row] = emitted - 1;
        }
        return aggregate.finish().gather(results);
    }

    private boolean isHeld(List<Spans> spans, int row) {
        for (int i = 0; i < spans.size(); i++) {
            if (spans.get(i).starts()[row] != heldStarts[i]
                    || end(spans.get(i), row) != heldEnds[i]) {
                return false;
            }
        }
        return true;
    }

    private void move(List<Spans> spans, int row, Cursor leaving, Cursor entering) {
        if (!canSlide(spans, row)) {
            clear();
        }
        for (int i = 0; i < spans.size(); i++) {
            int start = spans.get(i).starts()[row];
            int end = end(spans.get(i), row);
            for (int position = heldStarts[i];
                    position < Math.min(start, heldEnds[i]);
                    position++) {
                aggregate.remove(leaving.chunkAt(position), position - leaving.base);
            }
            for (int position = Math.max(start, heldEnds[i]); position < end; position++) {
                aggregate.add(entering.chunkAt(position), position - entering.base);
            }
            heldStarts[i] = start;
            heldEnds[i] = end;
        }
    }

    /** Sliding is right if no span steps back, and worthwhile if some rows stay. */
    private boolean canSlide(List<Spans> spans, int row) {
        boolean someStay = false;
        for (int i = 0; i < spans.size(); i++) {
            int start = spans.get(i).starts()[row];
            boolean shrinks = start > heldStarts[i];
            if (start < heldStarts[i]
                    || end(spans.get(i), row) < heldEnds[i]
                    || (shrinks && !aggregate.canRemove())) {
                return false;
            }
            someStay |= start < heldEnds[i];
        }
        return someStay && (spans.size() == 1 || !aggregate.isOrdered());
    }

    private void clear() {
        aggregate.clear();
        Arrays.fill(heldStarts, 0);
        Arrays.fill(heldEnds, 0);
    }

    private static int end(Spans spans, int row) {
        return Math.max(spans.starts()[row], spans.ends()[row]);
    }

    /** Holds on to the chunk that one end of the frame is in. */
    private static final class Cursor {
        private final SortedRows rows;
        private @Nullable Chunk chunk;
        private int base;

        Cursor(SortedRows rows) {
            this.rows = rows;
        }

        Chunk chunkAt(int position) {
            if (chunk == null || position < base || position >= base + chunk.rows()) {
                int index = rows.chunkAt(position);
                base = rows.start(index);
                chunk = rows.chunk(index);
            }
            return chunk;
        }
    }
}
