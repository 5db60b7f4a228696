package dev.mullion.columnar.sort;

import dev.mullion.columnar.block.Bits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Key columns packed end to end, each in as few bits as its values need, and cut into words. */
final class PackedWords implements KeyWords {
    private final int wordBits;
    private final List<Field> fields = new ArrayList<>();
    private int totalBits;
    private int groupingBits;

    /**
     * A key's bits, which start {@code offset} bits in. A value's code is {@code (value ^ flip) -
     * base}, and a NULL's is {@code nullCode}.
     */
    private record Field(
            long[] values,
            boolean @Nullable [] nulls,
            long flip,
            long base,
            long nullCode,
            int offset,
            int bits) {}

    PackedWords(int rows) {
        wordBits = WordSorter.wordBits(rows);
    }

    /** Appends a key whose values compare as signed longs. */
    void add(long[] values, boolean @Nullable [] nulls, SortKey key) {
        int first = 0;
        while (nulls != null && first < nulls.length - 1 && nulls[first]) {
            first++;
        }
        long anyValue = values[first];
        long min = anyValue;
        long max = anyValue;
        for (int row = 0; row < values.length; row++) {
            long value = orIfNull(values[row], nulls, row, anyValue);
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        long flip = key.descending() ? -1 : 0;
        long base = key.descending() ? ~max : min;
        long range = max - min;
        if (nulls == null) {
            add(values, null, flip, base, 0, range);
        } else if (range != -1) {
            add(
                    values,
                    nulls,
                    flip,
                    key.nullsFirst() ? base - 1 : base,
                    key.nullsFirst() ? 0 : range + 1,
                    range + 1);
        } else {
            // The values take all 64 bits, so NULL needs a bit of its own.
            add(
                    new long[values.length],
                    nulls,
                    0,
                    key.nullsFirst() ? -1 : 0,
                    key.nullsFirst() ? 0 : 1,
                    1);
            add(values, nulls, flip, base, 0, range);
        }
    }

    /** Marks the keys added so far as the grouping keys. */
    void endGrouping() {
        groupingBits = totalBits;
    }

    private void add(
            long[] values,
            boolean @Nullable [] nulls,
            long flip,
            long base,
            long nullCode,
            long maxCode) {
        int bits = Bits.needed(maxCode);
        fields.add(new Field(values, nulls, flip, base, nullCode, totalBits, bits));
        totalBits += bits;
    }

    /** Has no branch on the flag, which scattered NULLs would make costly. */
    private static long orIfNull(
            long value, boolean @Nullable [] nulls, int row, long replacement) {
        return nulls == null ? value : value ^ ((value ^ replacement) & -(nulls[row] ? 1 : 0));
    }

    @Override
    public void read(int level, int[] rows, long[] words, int from, int to) {
        Arrays.fill(words, from, to, 0);
        int wordStart = level * wordBits;
        int wordEnd = wordStart + wordBits;
        for (Field field : fields) {
            int fieldEnd = field.offset + field.bits;
            int end = Math.min(wordEnd, fieldEnd);
            int bits = end - Math.max(wordStart, field.offset);
            if (bits > 0) {
                long[] values = field.values;
                boolean[] nulls = field.nulls;
                long nullCode = field.nullCode;
                long flip = field.flip;
                long base = field.base;
                int dropped = fieldEnd - end;
                long mask = (1L << bits) - 1;
                int shift = wordEnd - end;
                for (int i = from; i < to; i++) {
                    int row = rows[i];
                    long code = orIfNull((values[row] ^ flip) - base, nulls, row, nullCode);
                    words[i] |= ((code >>> dropped) & mask) << shift;
                }
            }
        }
    }

    @Override
    public boolean hasLevel(int level) {
        return level * wordBits < totalBits;
    }

    @Override
    public boolean endsWith(long word) {
        return false;
    }

    @Override
    public long groupBits(int level) {
        int orderBits = (level + 1) * wordBits - groupingBits;
        return -1L << Math.max(0, Math.min(wordBits, orderBits));
    }
}
