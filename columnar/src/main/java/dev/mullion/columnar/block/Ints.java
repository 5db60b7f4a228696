package dev.mullion.columnar.block;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** A growing list of row numbers. */
public final class Ints {
    private int[] values = new int[64];
    private int size;

    /** The numbers from 0 up to, but not including, {@code end} that pass the test. */
    public static int[] where(int end, IntPredicate test) {
        int[] passed = new int[end];
        int count = 0;
        for (int value = 0; value < end; value++) {
            if (test.test(value)) {
                passed[count++] = value;
            }
        }
        return count == end ? passed : Arrays.copyOf(passed, count);
    }

    public static int[] pick(int[] values, int[] places) {
        int[] picked = new int[places.length];
        for (int i = 0; i < picked.length; i++) {
            picked[i] = values[places[i]];
        }
        return picked;
    }

    public void add(int value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, size * 2);
        }
        values[size++] = value;
    }

    public int size() {
        return size;
    }

    public int[] toArray() {
        return Arrays.copyOf(values, size);
    }
}
