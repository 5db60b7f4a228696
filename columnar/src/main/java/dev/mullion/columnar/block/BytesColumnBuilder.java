package dev.mullion.columnar.block;

import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link BytesColumn} with one dictionary entry per row. */
public final class BytesColumnBuilder extends ColumnBuilder {
    private byte[] data = new byte[INITIAL_ROWS * Long.BYTES];
    private int[] offsets = new int[INITIAL_ROWS + 1];

    public void append(byte[] value) {
        append(value, 0, value.length);
    }

    public void append(byte[] source, int start, int length) {
        int at = reserve(length);
        System.arraycopy(source, start, data, at, length);
    }

    /** Appends a wide decimal, which must have the column's scale. */
    public void append(BigDecimal value) {
        int at = reserve(Int128.BYTES);
        Int128.write(value, data, at);
    }

    /** Adds a value for the caller to write into {@link #data()}, and returns where it starts. */
    public int reserve(int length) {
        if (size + 1 == offsets.length) {
            offsets = Arrays.copyOf(offsets, size * 2 + 1);
        }
        int start = offsets[size];
        int end = Math.addExact(start, length);
        if (end > data.length) {
            data = Arrays.copyOf(data, Math.max(end, data.length * 2));
        }
        offsets[++size] = end;
        return start;
    }

    /** The bytes so far. The array may be replaced by the next append. */
    public byte[] data() {
        return data;
    }

    @Override
    public long byteSize() {
        return offsets[size] + 2L * Integer.BYTES * size;
    }

    @Override
    void appendPlaceholder() {
        reserve(0);
    }

    @Override
    void appendValueFrom(Column column, int row) {
        BytesColumn bytes = (BytesColumn) column;
        append(bytes.data(), bytes.start(row), bytes.length(row));
    }

    @Override
    void appendValuesFrom(Column column, int[] rows, int from, int to) {
        BytesColumn bytes = (BytesColumn) column;
        for (int i = from; i < to; i++) {
            int row = rows[i];
            append(bytes.data(), bytes.start(row), bytes.isNull(row) ? 0 : bytes.length(row));
        }
    }

    @Override
    Column build(boolean @Nullable [] nullFlags) {
        Dictionary entries =
                new Dictionary(
                        Arrays.copyOf(data, offsets[size]), Arrays.copyOf(offsets, size + 1));
        return new BytesColumn(entries, Columns.sequence(0, size), nullFlags);
    }
}
