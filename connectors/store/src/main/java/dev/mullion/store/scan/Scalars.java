package dev.mullion.store.scan;

import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumn;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Single values outside a block. A scalar is a Double for a floating-point column, else the Long or
 * byte[] that the block would hold.
 */
public final class Scalars {
    private Scalars() {}

    public static @Nullable Object get(Column column, int row, ColumnType type) {
        if (column.isNull(row)) {
            return null;
        }
        if (column instanceof BytesColumn bytes) {
            int start = bytes.start(row);
            return Arrays.copyOfRange(bytes.data(), start, start + bytes.length(row));
        }
        long value = ((LongColumn) column).values()[row];
        return type.kind() == ColumnType.Kind.DOUBLE
                ? (Object) Double.longBitsToDouble(value)
                : (Object) value;
    }

    /** Compares scalars of one type, neither of them NaN. The two zeros are equal. */
    public static int compare(Object left, Object right) {
        if (left instanceof Long value) {
            return value.compareTo((Long) right);
        }
        if (left instanceof Double value) {
            return Double.compare(value + 0.0, (Double) right + 0.0);
        }
        return Arrays.compareUnsigned((byte[]) left, (byte[]) right);
    }
}
