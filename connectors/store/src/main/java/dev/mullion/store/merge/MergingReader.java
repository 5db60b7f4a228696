package dev.mullion.store.merge;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.sort.RowOrder;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Blocks;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges runs into one. Each step takes from every run the rows up to the least key that some run
 * has not read past, so it holds all rows of its keys, and at most two blocks of each run.
 */
final class MergingReader implements BlockReader {
    private final List<Cursor> cursors;
    private final Combiner combiner;
    private final RowOrder order;
    private Iterator<Block> merged = Collections.emptyIterator();

    /**
     * @param runs the oldest first
     */
    MergingReader(RunLayout layout, List<BlockReader> runs) {
        cursors = runs.stream().map(Cursor::new).toList();
        combiner = new Combiner(layout);
        order = new RowOrder(layout.key());
    }

    @Override
    public @Nullable Block next() throws IOException {
        if (!merged.hasNext()) {
            List<Block> stretches = take();
            if (stretches.isEmpty()) {
                return null;
            }
            merged = Blocks.cut(combiner.mergeRuns(stretches)).iterator();
        }
        return merged.next();
    }

    @Override
    public void close() throws IOException {
        for (Cursor cursor : cursors) {
            cursor.reader.close();
        }
    }

    private List<Block> take() throws IOException {
        Block bound = null;
        for (Cursor cursor : cursors) {
            cursor.fill();
            Block last = cursor.ended ? null : cursor.blocks.getLast();
            if (last != null
                    && (bound == null
                            || order.compare(last, last.rows() - 1, bound, bound.rows() - 1) < 0)) {
                bound = last;
            }
        }
        List<Block> stretches = new ArrayList<>();
        for (Cursor cursor : cursors) {
            cursor.take(bound, stretches);
        }
        return stretches;
    }

    /** The rows of a run that are read but not yet merged. */
    private final class Cursor {
        private final BlockReader reader;
        private final Deque<Block> blocks = new ArrayDeque<>();
        private int taken;
        private boolean ended;

        Cursor(BlockReader reader) {
            this.reader = reader;
        }

        /**
         * Reading ahead at half a block keeps steps large when the runs' blocks end near each
         * other.
         */
        void fill() throws IOException {
            while (!ended
                    && (blocks.isEmpty()
                            || (blocks.size() == 1 && 2 * taken > blocks.getFirst().rows()))) {
                Block block = reader.next();
                if (block == null) {
                    ended = true;
                } else if (block.rows() > 0) {
                    blocks.add(block);
                }
            }
        }

        /** Takes the rows up to the last key of {@code bound}, or all if it is null. */
        void take(@Nullable Block bound, List<Block> into) {

            while (!blocks.isEmpty()) {
                Block block = blocks.getFirst();
                int end =
                        bound == null
                                ? block.rows()
                                : Groups.firstAfter(
                                        order, block, taken, block.rows(), bound, bound.rows() - 1);
                if (end > taken) {
                    into.add(block.slice(taken, end));
                }
                if (end < block.rows()) {
                    taken = end;
                    return;
                }
                blocks.removeFirst();
                taken = 0;
            }
        }
    }
}
