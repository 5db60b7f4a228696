package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * MIN and MAX of byte strings. A slot points at a range of an array that never changes: its own
 * copy, or after {@link #load} the column's dictionary, so that windows copy no text.
 */
final class BytesExtreme implements Accumulator {
    private static final int BYTES_PER_SLOT = 32;

    private final int sign;
    private byte[] @Nullable [] arrays = {};
    private int[] starts = {};
    private int[] ends = {};
    private int slots;
    private long textBytes;

    BytesExtreme(AggregateKind kind) {
        sign = kind == AggregateKind.MAX ? 1 : -1;
    }

    @Override
    public void reset(int count) {
        arrays = new byte[count][];
        starts = new int[count];
        ends = new int[count];
        slots = count;
        textBytes = 0;
    }

    @Override
    public void grow(int count) {
        if (count > starts.length) {
            arrays = Arrays.copyOf(arrays, count + count / 2);
            starts = Arrays.copyOf(starts, arrays.length);
            ends = Arrays.copyOf(ends, arrays.length);
        }
        slots = Math.max(slots, count);
    }

    @Override
    public void add(int[] targets, Block arguments) {
        BytesColumn column = (BytesColumn) arguments.column(0);
        for (int row = 0; row < column.size(); row++) {
            int start = column.start(row);
            int end = start + column.length(row);
            if (!column.isNull(row) && beats(targets[row], column.data(), start, end)) {
                set(targets[row], Arrays.copyOfRange(column.data(), start, end), 0, end - start);
            }
        }
    }

    @Override
    public void load(Block arguments, int from, int to) {
        BytesColumn column = (BytesColumn) arguments.column(0);
        reset(to - from);
        for (int row = from; row < to; row++) {
            if (!column.isNull(row)) {
                set(
                        row - from,
                        column.data(),
                        column.start(row),
                        column.start(row) + column.length(row));
            }
        }
    }

    @Override
    public void merge(int[] targets, Accumulator source, int[] sources, int count) {
        BytesExtreme other = (BytesExtreme) source;
        for (int i = 0; i < count; i++) {
            byte[] offered = other.arrays[sources[i]];
            int start = other.starts[sources[i]];
            int end = other.ends[sources[i]];
            if (offered != null && beats(targets[i], offered, start, end)) {
                set(targets[i], offered, start, end);
            }
        }
    }

    private boolean beats(int slot, byte[] offered, int start, int end) {
        byte[] held = arrays[slot];
        return held == null
                || sign
                                * Arrays.compareUnsigned(
                                        offered, start, end, held, starts[slot], ends[slot])
                        > 0;
    }

    private void set(int slot, byte[] array, int start, int end) {
        textBytes += (end - start) - (ends[slot] - starts[slot]);
        arrays[slot] = array;
        starts[slot] = start;
        ends[slot] = end;
    }

    /** Neighbouring slots that point at the same text share an entry. */
    @Override
    public Column finish() {
        BytesColumnBuilder entries = new BytesColumnBuilder();
        int[] picks = new int[slots];
        for (int slot = 0; slot < slots; slot++) {
            byte[] array = arrays[slot];
            if (slot == 0
                    || array != arrays[slot - 1]
                    || starts[slot] != starts[slot - 1]
                    || ends[slot] != ends[slot - 1]) {
                if (array == null) {
                    entries.appendNull();
                } else {
                    entries.append(array, starts[slot], ends[slot] - starts[slot]);
                }
            }
            picks[slot] = entries.size() - 1;
        }
        return entries.build().gather(picks);
    }

    @Override
    public Block save() {
        return new Block(slots, finish());
    }

    @Override
    public void restore(Block saved) {
        reset(saved.rows());
        add(Columns.sequence(0, saved.rows()), saved);
    }

    @Override
    public long byteSize() {
        return (long) BYTES_PER_SLOT * starts.length + textBytes;
    }
}
