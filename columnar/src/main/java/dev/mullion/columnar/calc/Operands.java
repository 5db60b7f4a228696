package dev.mullion.columnar.calc;

import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import org.jspecify.annotations.Nullable;

/** What the operations share. */
final class Operands {
    private Operands() {}

    static long[] values(Column column) {
        return ((LongColumn) column).values();
    }

    /** The flags of the rows that either flags. */
    static boolean @Nullable [] either(boolean @Nullable [] left, boolean @Nullable [] right) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        boolean[] flags = left.clone();
        for (int row = 0; row < flags.length; row++) {
            flags[row] |= right[row];
        }
        return flags;
    }

    /** The flags of the rows in which no bit of the mask is set. */
    static boolean @Nullable [] zeros(long[] values, long mask) {
        boolean[] flags = null;
        for (int row = 0; row < values.length; row++) {
            if ((values[row] & mask) == 0) {
                flags = flags == null ? new boolean[values.length] : flags;
                flags[row] = true;
            }
        }
        return flags;
    }

    /** The truth values, with this one in place of NULL. */
    static long[] truths(Column column, long forNull) {
        long[] values = values(column);
        boolean[] nulls = column.nulls();
        if (nulls == null) {
            return values;
        }
        long[] known = new long[values.length];
        for (int row = 0; row < known.length; row++) {
            known[row] = nulls[row] ? forNull : values[row];
        }
        return known;
    }
}
