package dev.mullion.store.scan;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** Ways to keep blocks small. */
public final class Blocks {
    /** The most bytes of strings and bitmaps in a block that is read, give or take one row. */
    public static final long MAX_BYTES = 4 << 20;

    private Blocks() {}

    public static Block filter(Block block, IntPredicate kept) {
        int[] rows = new int[block.rows()];
        int count = 0;
        for (int row = 0; row < rows.length; row++) {
            rows[count] = row;
            count += kept.test(row) ? 1 : 0;
        }
        return count == rows.length ? block : block.gather(rows, 0, count);
    }

    /** The same rows, holding on to no dictionary that has more entries than there are rows. */
    public static Block tight(Block block) {
        Column[] columns = new Column[block.width()];
        Arrays.setAll(columns, index -> Columns.compact(block.column(index), 1));
        return new Block(block.rows(), columns);
    }

    /**
     * The bytes of strings and bitmaps in the rows from {@code order[from]} to before {@code
     * order[to]}.
     */
    public static long bytes(Block block, int[] order, int from, int to) {
        long total = 0;
        for (Column column : block.columns()) {
            if (column instanceof BytesColumn bytes) {
                for (int at = from; at < to; at++) {
                    total += bytes.length(order[at]);
                }
            }
        }
        return total;
    }

    /** The rows in blocks of the size that a reader gives. */
    public static List<Block> cut(Block block) {
        int[] rows = Columns.sequence(0, block.rows());
        List<Block> parts = new ArrayList<>();
        for (int from = 0; from < rows.length; ) {
            int to = end(block, rows, from);
            parts.add(block.slice(from, to));
            from = to;
        }
        return parts;
    }

    /** Where a block that starts at {@code order[from]} must end, by its rows or by its bytes. */
    public static int end(Block block, int[] order, int from) {
        int end = Math.min(order.length, from + BlockReader.BLOCK_ROWS);
        if (bytes(block, order, from, end) <= MAX_BYTES) {
            return end;
        }
        int at = from;
        for (long total = 0; total < MAX_BYTES; at++) {
            total += bytes(block, order, at, at + 1);
        }
        return at;
    }
}
