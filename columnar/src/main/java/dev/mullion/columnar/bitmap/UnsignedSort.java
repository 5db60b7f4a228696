package dev.mullion.columnar.bitmap;

import dev.mullion.columnar.block.Bits;
import java.util.Arrays;

/** Sorts members, least significant digit first, and only on the bits in which they differ. */
final class UnsignedSort {
    private static final int INSERTION_LIMIT = 48;
    private static final int MAX_DIGIT_BITS = 12;

    private UnsignedSort() {}

    static void sort(long[] values, int count) {
        int inOrder = 1;
        while (inOrder < count && Long.compareUnsigned(values[inOrder - 1], values[inOrder]) <= 0) {
            inOrder++;
        }
        if (inOrder >= count) {
            return;
        }
        if (count <= INSERTION_LIMIT) {
            insertionSort(values, count);
        } else {
            radixSort(values, count);
        }
    }

    /** Sorts the first {@code count} values and drops repeats. Returns how many are left. */
    static int distinct(long[] values, int count) {
        sort(values, count);
        int kept = Math.min(1, count);
        for (int i = 1; i < count; i++) {
            long value = values[i];
            values[kept] = value;
            kept += value == values[kept - 1] ? 0 : 1;
        }
        return kept;
    }

    private static void insertionSort(long[] values, int count) {
        for (int i = 1; i < count; i++) {
            long value = values[i];
            int at = i;
            for (; at > 0 && Long.compareUnsigned(values[at - 1], value) > 0; at--) {
                values[at] = values[at - 1];
            }
            values[at] = value;
        }
    }

    private static void radixSort(long[] values, int count) {
        long differing = 1;
        for (int i = 1; i < count; i++) {
            differing |= values[i] ^ values[0];
        }
        int bits = Bits.needed(differing);
        int widest = Math.min(MAX_DIGIT_BITS, Bits.needed(count) + 1);
        int passes = (bits + widest - 1) / widest;
        int digitBits = (bits + passes - 1) / passes;
        int[] places = new int[1 << digitBits];
        long[] from = values;
        long[] to = new long[count];
        for (int shift = 0; shift < bits; shift += digitBits) {
            distribute(from, to, count, shift, places);
            long[] sorted = to;
            to = from;
            from = sorted;
        }
        System.arraycopy(from, 0, values, 0, count);
    }

    private static void distribute(long[] from, long[] to, int count, int shift, int[] places) {
        int mask = places.length - 1;
        Arrays.fill(places, 0);
        for (int i = 0; i < count; i++) {
            places[(int) (from[i] >>> shift) & mask]++;
        }
        for (int digit = 0, start = 0; digit <= mask; digit++) {
            int size = places[digit];
            places[digit] = start;
            start += size;
        }
        for (int i = 0; i < count; i++) {
            long value = from[i];
            to[places[(int) (value >>> shift) & mask]++] = value;
        }
    }
}
