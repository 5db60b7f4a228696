package dev.mullion.columnar.sort;

import dev.mullion.columnar.block.ColumnType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** One column of a sort order. {@code nullsFirst} holds whichever way the values run. */
public record SortKey(int column, ColumnType type, boolean descending, boolean nullsFirst)
        implements Serializable {
    /** The same keys, for a block that has them side by side from {@code firstColumn} on. */
    public static List<SortKey> renumber(List<SortKey> keys, int firstColumn) {
        List<SortKey> moved = new ArrayList<>();
        for (SortKey key : keys) {
            moved.add(
                    new SortKey(
                            firstColumn + moved.size(), key.type, key.descending, key.nullsFirst));
        }
        return moved;
    }

    public static SortKey ascending(int column, ColumnType type) {
        return new SortKey(column, type, false, true);
    }
}
