package dev.mullion.columnar.block;

import org.jspecify.annotations.Nullable;

/** A column of any type that fits 64 bits. {@link ColumnType.Kind} gives the encodings. */
public record LongColumn(long[] values, boolean @Nullable [] nulls) implements Column {
    @Override
    public int size() {
        return values.length;
    }

    @Override
    public LongColumn gather(int[] rows, int from, int to) {
        long[] picked = new long[to - from];
        for (int i = 0; i < picked.length; i++) {
            picked[i] = values[rows[from + i]];
        }
        return new LongColumn(picked, Columns.gatherNulls(nulls, rows, from, to));
    }

    @Override
    public long byteSize() {
        return (long) Long.BYTES * values.length;
    }
}
