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
    void appendValuesFrom(Column column, int[] rows, int from, int to) {
        if (size + to - from > values.length) {
            values = Arrays.copyOf(values, Math.max(size + to - from, size * 2));
        }
        long[] source = ((LongColumn) column).values();
        int shift = size - from;
        for (int i = from; i < to; i++) {
            values[shift + i] = source[rows[i]];
        }
        size += to - from;
    }

    @Override
    Column build(boolean @Nullable [] nullFlags) {
        return new LongColumn(Arrays.copyOf(values, size), nullFlags);
    }
}
