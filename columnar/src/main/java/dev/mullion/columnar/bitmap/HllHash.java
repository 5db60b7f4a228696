package dev.mullion.columnar.bitmap;

import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;

/** The hash of {@code hll_hash}: MurmurHash64A with Doris's seed. An instance has one thread. */
public final class HllHash {
    private static final long SEED = 0xadc83b19L;
    private static final long MULTIPLIER = 0xc6a4a7935bd1e995L;
    private static final int SHIFT = 47;

    /** Room for the longest BIGINT. */
    private final byte[] digits = new byte[20];

    public static long of(byte[] text, int start, int length) {
        long hash = SEED ^ (length * MULTIPLIER);
        int tail = length & -Long.BYTES;
        for (int at = 0; at < tail; at += Long.BYTES) {
            long word = (long) CheckedBytes.LONG.get(text, start + at) * MULTIPLIER;
            hash = (hash ^ spread(word) * MULTIPLIER) * MULTIPLIER;
        }
        if (tail < length) {
            for (int at = tail; at < length; at++) {
                hash ^= (text[start + at] & 0xFFL) << (Byte.SIZE * (at - tail));
            }
            hash *= MULTIPLIER;
        }
        return spread(spread(hash) * MULTIPLIER);
    }

    /** The hash of an integer or a string that is not NULL. */
    public long of(Column column, int row) {
        return column instanceof BytesColumn text
                ? of(text.data(), text.start(row), text.length(row))
                : ofInteger(((LongColumn) column).values()[row]);
    }

    /** An integer is hashed as its decimal text. */
    public long ofInteger(long value) {
        int start = digits.length;
        long rest = value < 0 ? value : -value;
        do {
            long next = rest / 10;
            digits[--start] = (byte) ('0' + (next * 10 - rest));
            rest = next;
        } while (rest != 0);
        if (value < 0) {
            digits[--start] = '-';
        }
        return of(digits, start, digits.length - start);
    }

    private static long spread(long value) {
        return value ^ (value >>> SHIFT);
    }
}
