package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.hash.KeyTable;
import dev.mullion.columnar.sort.BlockSorter;
import dev.mullion.columnar.sort.SortKey;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** An accumulator that keeps its rows, in the order of their coming, until it is finished. */
abstract class RowSlots extends ObjectSlots<PackedRows> {
    /** A slot this small is not worth compacting. */
    private static final int SLACK_BYTES = 2048;

    private final List<ColumnType> types;
    private final boolean compacts;
    private final BlockSorter sorter = new BlockSorter();

    RowSlots(List<ColumnType> types, boolean compacts) {
        this.types = types;
        this.compacts = compacts;
    }

    /** Fewer rows that will give the same result. Called only if the slots compact. */
    Block compact(Block rows) {
        return distinct(rows, types);
    }

    final Block rowsOf(PackedRows state) {
        Block rows = state.unpack(types);
        return compacts ? compact(rows) : rows;
    }

    /**
     * The rows in the order of their last column, a key of bytes that is empty if there is none.
     */
    final Block byLastColumn(Block rows) {
        int last = rows.width() - 1;
        List<SortKey> key = List.of(SortKey.ascending(last, ColumnType.BYTES));
        return ((BytesColumn) rows.column(last)).data().length == 0
                ? rows
                : rows.gather(sorter.sort(rows, List.of(), key).rows());
    }

    /** The first row of each value of the leading columns, which have these types. */
    static Block distinct(Block rows, List<ColumnType> leading) {
        return rows.gather(firstRows(numbered(rows, leading)));
    }

    /** Numbers the values of the leading columns in the order of their first rows. */
    static int[] numbered(Block rows, List<ColumnType> leading) {
        List<SortKey> keys =
                IntStream.range(0, leading.size())
                        .mapToObj(column -> SortKey.ascending(column, leading.get(column)))
                        .toList();
        return new KeyTable(keys).idsOf(rows);
    }

    static int[] firstRows(int[] numbers) {
        int[] firsts = new int[numbers.length];
        int count = 0;
        for (int row = 0; row < numbers.length; row++) {
            if (numbers[row] == count) {
                firsts[count++] = row;
            }
        }
        return Arrays.copyOf(firsts, count);
    }

    @Override
    final PackedRows empty() {
        return new PackedRows();
    }

    @Override
    final void addRow(PackedRows state, Block arguments, int row) {
        state.appendRow(arguments, row);
        compactIfDue(state);
    }

    @Override
    final void mergeState(PackedRows state, PackedRows other) {
        state.appendAll(other);
        compactIfDue(state);
    }

    @Override
    final byte[] saveState(PackedRows state) {
        return state.toBytes();
    }

    @Override
    final void restoreState(PackedRows state, byte[] data, int start, int length) {
        state.appendPacked(data, start, length);
    }

    @Override
    final long sizeOf(PackedRows state) {
        return state.byteSize();
    }

    private void compactIfDue(PackedRows state) {
        if (compacts && state.hasDoubled(SLACK_BYTES)) {
            state.replaceWith(rowsOf(state));
        }
    }
}
