package dev.mullion.store.merge;

import dev.mullion.columnar.aggregate.Accumulator;
import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.hash.KeyTable;
import dev.mullion.columnar.sort.BlockSorter;
import dev.mullion.columnar.sort.Ordering;
import dev.mullion.columnar.sort.RowOrder;
import dev.mullion.columnar.sort.SortKey;
import dev.mullion.store.scan.Blocks;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The rows of a block, grouped by their keys. Groups are numbered in the order of their keys.
 *
 * @param ofRow each row's group
 */
record Groups(int count, int[] ofRow) {

    /** Suits rows that are mostly distinct. */
    static Groups bySorting(Block block, List<SortKey> key, BlockSorter sorter) {
        Ordering sorted = sorter.sort(block, List.of(), key);
        int[] ofRow = new int[block.rows()];
        int group = -1;
        for (int at = 0; at < ofRow.length; at++) {
            group += sorted.peerStarts()[at] ? 1 : 0;
            ofRow[sorted.rows()[at]] = group;
        }
        return new Groups(group + 1, ofRow);
    }

    /** Suits keys that repeat, since only the distinct ones are sorted. */
    static Groups byHashing(Block block, List<SortKey> key, BlockSorter sorter, int expected) {
        KeyTable table = new KeyTable(key).expecting(expected);
        int[] ofRow = table.idsOf(block);
        int[] ranks = bySorting(table.keys(), key, sorter).ofRow;
        for (int row = 0; row < ofRow.length; row++) {
            ofRow[row] = ranks[ofRow[row]];
        }
        return new Groups(ranks.length, ofRow);
    }

    /** Suits a block whose first {@code sorted} rows are a run, with only a few rows after them. */
    static Groups byInserting(Block block, int sorted, List<SortKey> key, BlockSorter sorter) {
        RowOrder order = new RowOrder(key);
        Block few = Blocks.tight(block.slice(sorted, block.rows()));
        Ordering ordering = sorter.sort(few, List.of(), key);
        int[] ofRow = new int[block.rows()];
        int placed = 0;
        int count = 0;
        for (int at = 0; at < few.rows(); at++) {
            int row = ordering.rows()[at];
            int end = firstAfter(order, block, placed, sorted, few, row);
            boolean joins =
                    !ordering.peerStarts()[at]
                            || (end > placed && order.compare(block, end - 1, few, row) == 0);
            while (placed < end) {
                ofRow[placed++] = count++;
            }
            ofRow[sorted + row] = joins ? count - 1 : count++;
        }
        while (placed < sorted) {
            ofRow[placed++] = count++;
        }
        return new Groups(count, ofRow);
    }

    /** The first of some sorted rows whose key is greater than that of {@code other}'s row. */
    static int firstAfter(RowOrder order, Block block, int from, int to, Block other, int row) {
        return firstWhere(from, to, at -> order.compare(block, at, other, row) > 0);
    }

    /** The first row that passes a test which all later rows pass too, or else {@code to}. */
    static int firstWhere(int from, int to, IntPredicate test) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** Each group's last row. */
    int[] last() {
        int[] last = new int[count];
        for (int row = 0; row < ofRow.length; row++) {
            last[ofRow[row]] = row;
        }
        return last;
    }

    /** Each group's last row that has a value, or {@code last} if none has. */
    int[] lastNotNull(Column column, int[] last) {
        int[] picks = last.clone();
        for (int row = 0; row < ofRow.length; row++) {
            if (!column.isNull(row)) {
                picks[ofRow[row]] = row;
            }
        }
        return picks;
    }

    /** Each group's last row among those with the greatest value, of which NULL is the least. */
    int[] greatest(Column column, ColumnType type) {
        SortKey key = SortKey.ascending(0, type);
        int[] picks = new int[count];
        Arrays.fill(picks, -1);
        for (int row = 0; row < ofRow.length; row++) {
            int held = picks[ofRow[row]];
            if (held < 0 || RowOrder.compare(key, column, row, column, held) >= 0) {
                picks[ofRow[row]] = row;
            }
        }
        return picks;
    }

    /** An aggregate of each group's values. */
    Column fold(AggregateKind kind, ColumnType type, Column values) {
        Accumulator result = kind.accumulator(type);
        result.reset(count);
        result.add(ofRow, new Block(values.size(), values));
        return result.finish();
    }
}
