package dev.mullion.columnar.block;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Collects a column value by value. {@link #build} empties it for the next column. */
public abstract sealed class ColumnBuilder permits LongColumnBuilder, BytesColumnBuilder {
    static final int INITIAL_ROWS = 64;

    private static final boolean[] NO_NULLS = {};

    private boolean[] nulls = NO_NULLS;
    int size;

    public static ColumnBuilder of(ColumnType type) {
        return type.isLong() ? new LongColumnBuilder() : new BytesColumnBuilder();
    }

    public final int size() {
        return size;
    }

    public final void appendNull() {
        if (size >= nulls.length) {
            nulls = Arrays.copyOf(nulls, Math.max(INITIAL_ROWS, size * 2));
        }
        nulls[size] = true;
        appendPlaceholder();
    }

    /** Copies one value, NULL or not, from a column of the same type. */
    public final void appendFrom(Column column, int row) {
        if (column.isNull(row)) {
            appendNull();
        } else {
            appendValueFrom(column, row);
        }
    }

    /** Whether the value appended at {@code index} is the same as a column's. NULLs are alike. */
    public final boolean holds(int index, Column column, int row) {
        boolean isNull = index < nulls.length && nulls[index];
        return isNull == column.isNull(row) && (isNull || holdsValue(index, column, row));
    }

    public final Column build() {
        Column column = build(nulls.length == 0 ? null : Arrays.copyOf(nulls, size));
        nulls = NO_NULLS;
        size = 0;
        return column;
    }

    /** Roughly the heap that the values so far take. */
    public abstract long byteSize();

    abstract void appendPlaceholder();

    abstract void appendValueFrom(Column column, int row);

    abstract boolean holdsValue(int index, Column column, int row);

    abstract Column build(boolean @Nullable [] nullFlags);
}
