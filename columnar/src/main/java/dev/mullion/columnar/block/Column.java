package dev.mullion.columnar.block;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The values of one column for a run of rows. Nothing changes a column once it is built. */
public sealed interface Column extends Serializable permits LongColumn, BytesColumn {
    int size();

    /** One flag per row, or null if no row is NULL. The value under a set flag means nothing. */
    boolean @Nullable [] nulls();

    default boolean isNull(int row) {
        boolean[] nulls = nulls();
        return nulls != null && nulls[row];
    }

    /** The values at {@code rows[from]} up to, but not including, {@code rows[to]}. */
    Column gather(int[] rows, int from, int to);

    default Column gather(int[] rows) {
        return gather(rows, 0, rows.length);
    }

    /** Roughly the heap that these rows would take in a column of their own. */
    long byteSize();
}
