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

    /** Copies the rows from {@code from} up to, but not including, {@code to}. */
    public final void appendAll(Column column, int from, int to) {
        appendAll(column, Columns.sequence(from, to), 0, to - from);
    }

    /** Copies the rows at {@code rows[from]} up to, but not including, {@code rows[to]}. */
    public final void appendAll(Column column, int[] rows, int from, int to) {
        boolean[] added = Columns.gatherNulls(column.nulls(), rows, from, to);
        if (added != null) {
            if (size + added.length > nulls.length) {
                nulls = Arrays.copyOf(nulls, 2 * (size + added.length));
            }
            System.arraycopy(added, 0, nulls, size, added.length);
        }
        appendValuesFrom(column, rows, from, to);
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

    abstract void appendValuesFrom(Column column, int[] rows, int from, int to);

    abstract Column build(boolean @Nullable [] nullFlags);
}
