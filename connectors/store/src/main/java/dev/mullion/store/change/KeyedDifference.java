package dev.mullion.store.change;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.sort.RowOrder;
import dev.mullion.columnar.sort.SortKey;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Blocks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compares the merged rows of some keys before and after a commit. All three inputs are sorted by
 * the key and are walked once, so nothing is kept for a key from one commit to the next.
 */
final class KeyedDifference implements ChangeBlock.Reader {
    private static final SortKey BITWISE = SortKey.ascending(0, ColumnType.INTEGER);

    private final BlockReader keys;
    private final Side before;
    private final Side after;
    private final RowOrder order;
    private final int[] shown;
    private @Nullable Block current;
    private int position;

    /**
     * @param before rows that start with their key, and go on with the {@code width} columns that
     *     are shown
     */
    KeyedDifference(
            List<SortKey> key, int width, BlockReader keys, BlockReader before, BlockReader after) {
        this.keys = keys;
        this.before = new Side(before);
        this.after = new Side(after);
        order = new RowOrder(key);
        shown = Columns.sequence(key.size(), key.size() + width);
    }

    @Override
    public @Nullable ChangeBlock next() throws IOException {
        Block touched = touched();
        if (touched == null) {
            return null;
        }
        int first = position;
        // Only the rows of one block of each side are taken, which bounds the memory.
        before.seek(touched, first);
        after.seek(touched, first);
        int[] olds = new int[touched.rows() - first];
        int[] news = new int[olds.length];
        int count = 0;
        for (;
                position < touched.rows()
                        && before.reaches(touched, position)
                        && after.reaches(touched, position);
                position++) {
            olds[count] = before.find(touched, position);
            news[count++] = after.find(touched, position);
        }
        return changes(olds, news, count);
    }

    private @Nullable Block touched() throws IOException {
        while (current == null || position == current.rows()) {
            current = keys.next();
            position = 0;
            if (current == null) {
                break;
            }
        }
        return current;
    }

    /** A key that a side lacks has -1 there. */
    private ChangeBlock changes(int[] olds, int[] news, int count) {
        Picks picks = new Picks(count);
        for (int key = 0; key < count; key++) {
            if (olds[key] >= 0 && news[key] >= 0) {
                if (!same(olds[key], news[key])) {
                    picks.add(ChangeBlock.Kind.BEFORE, olds[key]);
                    picks.add(ChangeBlock.Kind.AFTER, news[key]);
                }
            } else if (olds[key] >= 0) {
                picks.add(ChangeBlock.Kind.DELETE, olds[key]);
            } else if (news[key] >= 0) {
                picks.add(ChangeBlock.Kind.INSERT, news[key]);
            }
        }
        return picks.build();
    }

    private boolean same(int oldRow, int newRow) {
        for (int at : shown) {
            // As integers, so that 0.0 and -0.0 differ.
            if (RowOrder.compare(
                            BITWISE,
                            before.block.column(at),
                            oldRow,
                            after.block.column(at),
                            newRow)
                    != 0) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() throws IOException {
        try (keys;
                before.reader) {
            after.reader.close();
        }
    }

    /** Rows of the two sides' current blocks, in the order in which they are emitted. */
    private final class Picks {
        private final List<ChangeBlock.Kind> kinds = new ArrayList<>();
        private final int[] olds;
        private final int[] news;
        private int oldCount;
        private int newCount;

        Picks(int keys) {
            olds = new int[keys];
            news = new int[keys];
        }

        void add(ChangeBlock.Kind kind, int row) {
            kinds.add(kind);
            if (kind.takesBack()) {
                olds[oldCount++] = row;
            } else {
                news[newCount++] = row;
            }
        }

        ChangeBlock build() {
            if (kinds.isEmpty()) {
                return ChangeBlock.NONE;
            }
            List<Block> parts = new ArrayList<>();
            if (oldCount > 0) {
                parts.add(Blocks.tight(before.block.project(shown).gather(olds, 0, oldCount)));
            }
            if (newCount > 0) {
                parts.add(Blocks.tight(after.block.project(shown).gather(news, 0, newCount)));
            }
            int[] rows = new int[kinds.size()];
            int nextOld = 0;
            int nextNew = oldCount;
            for (int at = 0; at < rows.length; at++) {
                rows[at] = kinds.get(at).takesBack() ? nextOld++ : nextNew++;
            }
            return new ChangeBlock(
                    Block.concat(parts).gather(rows), kinds.toArray(ChangeBlock.Kind[]::new));
        }
    }

    /** A place in sorted rows, which only moves on. */
    private final class Side {
        private final BlockReader reader;
        private Block block = new Block(0);
        private int from;
        private boolean ended;

        Side(BlockReader reader) {
            this.reader = reader;
        }

        /** Whether the key is in the current block, if it is anywhere. */
        boolean reaches(Block keys, int key) {
            return ended
                    || (block.rows() > 0 && order.compare(block, block.rows() - 1, keys, key) >= 0);
        }

        void seek(Block keys, int key) throws IOException {
            while (!reaches(keys, key)) {
                Block next = reader.next();
                ended = next == null;
                block = next == null ? new Block(0) : next;
                from = 0;
            }
        }

        int find(Block keys, int key) {
            for (; from < block.rows(); from++) {
                int side = order.compare(block, from, keys, key);
                if (side >= 0) {
                    return side == 0 ? from : -1;
                }
            }
            return -1;
        }
    }
}
