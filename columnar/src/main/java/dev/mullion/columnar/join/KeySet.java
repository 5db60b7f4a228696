package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Bits;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Doubles;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.hash.RowHasher;
import dev.mullion.columnar.sort.SortKey;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A bit for each key of a join's input. Integers that lie close together have one each. Other keys
 * share them by hash, so a few that are not in the set pass for members.
 */
public final class KeySet {
    /** So many bits stay in the processor's caches. */
    private static final long ALWAYS_EXACT_SPAN = 1 << 23;

    private static final int BITS_PER_KEY = 32;
    private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;
    private static final int WORD_SHIFT = 6;

    private final ColumnType type;
    private final int keepsNull;
    private final long least;
    private final long greatest;
    private final long base;
    private final long factor;
    private final int shift;

    /** The bit at this place stays clear, and stands for all that is out of range. */
    private final long span;

    private final long[] bits;

    /**
     * @param keys blocks of one column
     * @param keepsNull whether NULL counts as a member
     */
    public KeySet(List<Block> keys, ColumnType type, boolean keepsNull) {
        this.type = type;
        this.keepsNull = keepsNull ? 1 : 0;
        List<long[]> parts = keys.stream().map(part -> present(part.column(0))).toList();
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        long count = 0;
        for (long[] part : parts) {
            for (long value : part) {
                min = Math.min(min, value);
                max = Math.max(max, value);
            }
            count += part.length;
        }
        long range = max - min + 1;
        boolean exact = range > 0 && range <= Math.max(ALWAYS_EXACT_SPAN, BITS_PER_KEY * count);
        least = min;
        greatest = max;
        base = exact ? min : 0;
        factor = exact ? 1 : SCRAMBLE;
        shift = exact ? 0 : Long.SIZE - Bits.needed(BITS_PER_KEY / 2 * (count + 1));
        span = exact ? range : 1L << (Long.SIZE - shift);
        bits = new long[(int) (span >>> WORD_SHIFT) + 1];
        for (long[] part : parts) {
            for (long value : part) {
                long place = place(value);
                bits[(int) (place >>> WORD_SHIFT)] |= 1L << place;
            }
        }
    }

    /** Whether the members are longs, and lie from {@link #least} to {@link #greatest}. */
    public boolean hasBounds() {
        return keepsNull == 0 && type.isLong() && type.kind() != ColumnType.Kind.DOUBLE;
    }

    public long least() {
        return least;
    }

    public long greatest() {
        return greatest;
    }

    /**
     * Moves the members among the first {@code count} rows to the front, and tells their number.
     */
    int narrow(Column column, int[] rows, int count) {
        long[] values = numbers(column);
        boolean[] nulls = column.nulls();
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            long place = place(values[row]);
            int found = (int) (bits[(int) (place >>> WORD_SHIFT)] >>> place) & 1;
            rows[kept] = row;
            kept += nulls != null && nulls[row] ? keepsNull : found;
        }
        return kept;
    }

    private long place(long value) {
        long distance = ((value - base) * factor) >>> shift;
        long outside = (distance | (span - distance)) >> 63;
        return (distance & ~outside) | (span & outside);
    }

    private long[] present(Column column) {
        long[] values = numbers(column);
        return column.nulls() == null
                ? values
                : IntStream.range(0, values.length)
                        .filter(row -> !column.isNull(row))
                        .mapToLong(row -> values[row])
                        .toArray();
    }

    private long[] numbers(Column column) {
        return column instanceof LongColumn longs
                ? Doubles.ordered(longs, type)
                : RowHasher.hash(
                        new Block(column.size(), column), List.of(SortKey.ascending(0, type)));
    }
}
