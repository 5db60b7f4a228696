package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.hash.KeyTable;
import dev.mullion.columnar.hash.RowHasher;
import dev.mullion.columnar.sort.RowOrder;
import dev.mullion.columnar.sort.SortKey;
import java.util.List;
import java.util.stream.IntStream;

/** Compares rows as the consumer of a changelog does: bit for bit, so the two zeros differ. */
final class SameRows {

    private SameRows() {}

    /** A number below the row count for each row, the same for rows that are the same. */
    static int[] ids(Block rows) {
        return new KeyTable(keys(rows, 0)).idsOf(rows);
    }

    static long[] hashes(Block rows) {
        return RowHasher.hash(rows, keys(rows, 0));
    }

    /** Compares the columns from this one on. */
    static RowOrder order(Block rows, int firstColumn) {
        return new RowOrder(keys(rows, firstColumn));
    }

    private static List<SortKey> keys(Block rows, int firstColumn) {
        return IntStream.range(firstColumn, rows.width())
                .mapToObj(
                        column ->
                                SortKey.ascending(
                                        column,
                                        rows.column(column) instanceof LongColumn
                                                ? ColumnType.INTEGER
                                                : ColumnType.BYTES))
                .toList();
    }
}
