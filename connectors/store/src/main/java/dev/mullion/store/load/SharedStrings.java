package dev.mullion.store.load;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.hash.KeyTable;
import dev.mullion.columnar.sort.SortKey;
import dev.mullion.store.definition.ColumnDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives the blocks of a load one dictionary for each text column that has few values. Sorting,
 * grouping and encoding then look at each string once, and not once for each row.
 */
final class SharedStrings {
    /** A dictionary that is larger than a bucket's piece of the rows would only be copied again. */
    private static final int MAX_VALUES = BucketWriter.PIECE_ROWS;

    private static final long MAX_BYTES = 1 << 18;

    /** Null for a column that is no text, or has turned out to have many values. */
    private final @Nullable KeyTable[] tables;

    SharedStrings(List<ColumnDefinition> columns) {
        tables = new KeyTable[columns.size()];
        for (int at = 0; at < tables.length; at++) {
            if (columns.get(at).type().holdsText()) {
                tables[at] = new KeyTable(List.of(SortKey.ascending(at, ColumnType.BYTES)));
            }
        }
    }

    Block share(Block block) {
        Column[] columns = block.columns().clone();
        for (int at = 0; at < columns.length; at++) {
            KeyTable table = tables[at];
            if (table != null) {
                int[] ids = table.idsOf(block);
                if (table.size() > MAX_VALUES || table.byteSize() > MAX_BYTES) {
                    tables[at] = null;
                } else if (table.size() < block.rows()) {
                    columns[at] = table.keys().column(0).gather(ids);
                }
            }
        }
        return new Block(block.rows(), columns);
    }
}
