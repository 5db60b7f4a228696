package dev.mullion.columnar.sort;

import dev.mullion.columnar.block.Bits;
import java.util.Arrays;

/**
 * Sorts non-negative longs, most significant digit first. Each pass spreads a range over about as
 * many buckets as it has values, so evenly spread values need one pass and clustered ones a few.
 */
final class RadixSorter {
    private static final int INSERTION_LIMIT = 24;
    private static final int MAX_DIGIT_BITS = 14;

    private final int[][] countsByDepth = new int[Long.SIZE][0];
    private long[] spare = {};

    void sort(long[] values, int from, int to) {
        if (to - from <= INSERTION_LIMIT) {
            insertionSort(values, from, to);
            return;
        }
        if (spare.length < to - from) {
            spare = new long[values.length];
        }
        sort(values, from, to, 0);
    }

    private void sort(long[] values, int from, int to, int depth) {
        if (isSorted(values, from, to)) {
            return;
        }
        long min = values[from];
        long max = min;
        for (int i = from; i < to; i++) {
            min = Math.min(min, values[i]);
            max = Math.max(max, values[i]);
        }
        int digitBits = Math.min(MAX_DIGIT_BITS, Bits.needed(to - from) + 1);
        int shift = Math.max(0, Bits.needed(max - min) - digitBits);
        int buckets = (int) ((max - min) >>> shift) + 1;
        if (countsByDepth[depth].length < buckets) {
            countsByDepth[depth] = new int[1 << digitBits];
        }
        int[] ends = countsByDepth[depth];
        int largest = distribute(values, from, to, min, shift, ends, buckets);
        if (largest <= INSERTION_LIMIT) {
            insertionSort(values, from, to);
        } else {
            sortBuckets(values, from, ends, buckets, depth);
        }
    }

    /** Leaves each bucket's end, counted from {@code from}, and returns the largest size. */
    private int distribute(
            long[] values, int from, int to, long min, int shift, int[] ends, int buckets) {
        Arrays.fill(ends, 0, buckets, 0);
        for (int i = from; i < to; i++) {
            ends[(int) ((values[i] - min) >>> shift)]++;
        }
        int largest = 0;
        for (int bucket = 0, start = 0; bucket < buckets; bucket++) {
            int size = ends[bucket];
            largest = Math.max(largest, size);
            ends[bucket] = start;
            start += size;
        }
        long[] target = spare;
        for (int i = from; i < to; i++) {
            long value = values[i];
            target[ends[(int) ((value - min) >>> shift)]++] = value;
        }
        System.arraycopy(target, 0, values, from, to - from);
        return largest;
    }

    /** Neighbouring small buckets are finished together, which saves a branch for each. */
    private void sortBuckets(long[] values, int from, int[] ends, int buckets, int depth) {
        int unfinished = from;
        int start = from;
        for (int bucket = 0; bucket < buckets; bucket++) {
            int end = from + ends[bucket];
            if (end - start > INSERTION_LIMIT) {
                insertionSort(values, unfinished, start);
                sort(values, start, end, depth + 1);
                unfinished = end;
            }
            start = end;
        }
        insertionSort(values, unfinished, start);
    }

    private static boolean isSorted(long[] values, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            if (values[i] < values[i - 1]) {
                return false;
            }
        }
        return true;
    }

    private static void insertionSort(long[] values, int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long value = values[i];
            int at = i;
            while (at > from && values[at - 1] > value) {
                values[at] = values[at - 1];
                at--;
            }
            values[at] = value;
        }
    }
}
