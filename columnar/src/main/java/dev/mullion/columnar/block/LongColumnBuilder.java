package dev.mullion.columnar.block;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link LongColumn}. */
public final class LongColumnBuilder extends ColumnBuilder {
    private long[] values = new long[INITIAL_ROWS];

    public void append(long value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, size * 2);
        }
        values[size++] = value;
    }

    @Override
    public long byteSize() {
        return (long) Long.BYTES * size;
    }

    @Override
    void appendPlaceholder() {
        append(0);
    }

    @Override
    void appendValueFrom(Column column, int row) {
        append(((LongColumn) column).values()[row]);
    }

    @Override
    boolean holdsValue(int index, Column column, int row) {
        return values[index] == ((LongColumn) column).values()[row];
    }

    @Override
    Column build(boolean @Nullable [] nullFlags) {
        return new LongColumn(Arrays.copyOf(values, size), nullFlags);
    }
}
