package dev.mullion.columnar.aggregate;

import java.util.Arrays;

/** A list of slot merges, worked out once and applied to accumulators in a single call. */
public final class Merges {
    private int[] targets = new int[64];
    private int[] sources = new int[64];
    private int count;

    public void add(int target, int source) {
        if (count == targets.length) {
            targets = Arrays.copyOf(targets, count * 2);
            sources = Arrays.copyOf(sources, count * 2);
        }
        targets[count] = target;
        sources[count++] = source;
    }

    public boolean isEmpty() {
        return count == 0;
    }

    public int size() {
        return count;
    }

    /** Performs the merges, in order, and empties the list. */
    public void apply(Accumulator target, Accumulator source) {
        target.merge(targets, source, sources, count);
        count = 0;
    }
}
