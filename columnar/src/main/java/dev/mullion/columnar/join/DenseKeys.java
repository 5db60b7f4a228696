package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.sort.SortKey;
import org.jspecify.annotations.Nullable;

/**
 * Numbers integers that lie close together by their rank in a bit set. One bucket has only every
 * n-th key of a table, too few for an array. The set is still a fraction of a hash table's size,
 * needs no branch, and is read in order when the keys come sorted.
 */
final class DenseKeys {
    /** At this spread the set takes as much memory as a hash table. */
    private static final int MAX_SPAN_PER_ROW = 128;

    private static final int WORD_SHIFT = 6;

    private final long least;
    private final long span;
    private final long[] bits;

    /** How many bits are set before each word, and then in all. */
    private final int[] ranks;

    private DenseKeys(long[] values, long least, long span) {
        this.least = least;
        this.span = span;
        // The bit at span stays clear, and stands for all that is out of range.
        bits = new long[Math.toIntExact(span / Long.SIZE + 1)];
        for (long value : values) {
            long offset = value - least;
            bits[(int) (offset >>> WORD_SHIFT)] |= 1L << offset;
        }
        ranks = new int[bits.length + 1];
        for (int word = 0; word < bits.length; word++) {
            ranks[word + 1] = ranks[word] + Long.bitCount(bits[word]);
        }
    }

    /** Null unless the keys of these one or more rows are such integers. */
    static @Nullable DenseKeys of(Block build, SortKey key) {
        if (!(build.column(key.column()) instanceof LongColumn column)
                || column.nulls() != null
                || key.type().kind() == ColumnType.Kind.DOUBLE) {
            return null;
        }
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (long value : column.values()) {
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        long span = max - min + 1;
        return span > 0 && span <= (long) MAX_SPAN_PER_ROW * build.rows()
                ? new DenseKeys(column.values(), min, span)
                : null;
    }

    int size() {
        return ranks[bits.length];
    }

    int[] find(Block rows, SortKey key) {
        LongColumn column = (LongColumn) rows.column(key.column());
        long[] values = column.values();
        int[] ids = new int[values.length];
        for (int row = 0; row < values.length; row++) {
            long distance = values[row] - least;
            long outside = (distance | (span - distance)) >> 63;
            long offset = (distance & ~outside) | (span & outside);
            int word = (int) (offset >>> WORD_SHIFT);
            long upToOffset = bits[word] << ~offset;
            ids[row] = (ranks[word] + Long.bitCount(upToOffset) - 1) | (int) (~upToOffset >> 63);
        }
        boolean[] nulls = column.nulls();
        for (int row = 0; nulls != null && row < nulls.length; row++) {
            ids[row] = nulls[row] ? KeyIndex.ABSENT : ids[row];
        }
        return ids;
    }
}
