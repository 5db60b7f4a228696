package dev.mullion.columnar.sort;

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

    /** A field's code is {@code (value ^ flip) - base}, and starts {@code offset} bits in. */
    private record Field(long[] values, long flip, long base, int offset, int bits) {}

    PackedWords(int rows) {
        wordBits = WordSorter.wordBits(rows);
    }

    /** Appends a key whose values compare as signed longs. */
    void add(long[] values, boolean @Nullable [] nulls, SortKey key) {
        if (nulls == null) {
            add(values, key.descending());
            return;
        }
        int anyValue = 0;
        while (anyValue < nulls.length - 1 && nulls[anyValue]) {
            anyValue++;
        }
        long filler = values[anyValue];
        long[] flags = new long[values.length];
        long[] filled = new long[values.length];
        for (int row = 0; row < values.length; row++) {
            flags[row] = nulls[row] ? 0 : 1;
            filled[row] = nulls[row] ? filler : values[row];
        }
        add(flags, !key.nullsFirst());
        add(filled, key.descending());
    }

    /** Marks the keys added so far as the grouping keys. */
    void endGrouping() {
        groupingBits = totalBits;
    }

    private void add(long[] values, boolean descending) {
        long min = values[0];
        long max = min;
        for (long value : values) {
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        int bits = RadixSorter.bitsOf(max - min);
        fields.add(
                new Field(values, descending ? -1 : 0, descending ? ~max : min, totalBits, bits));
        totalBits += bits;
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
                long flip = field.flip;
                long base = field.base;
                int dropped = fieldEnd - end;
                long mask = (1L << bits) - 1;
                int shift = wordEnd - end;
                for (int i = from; i < to; i++) {
                    words[i] |= ((((values[rows[i]] ^ flip) - base) >>> dropped) & mask) << shift;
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
