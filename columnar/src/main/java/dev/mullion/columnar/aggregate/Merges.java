package dev.mullion.columnar.aggregate;

import java.util.Arrays;

/** A list of slot merges, worked out once and applied to accumulators in a single call. */
public final class Merges {
    private int[] targets = new int[64];
    private int[] sources = new int[64];
    private int count;

    public void add(int target, int source) {
        reserve(1);
        targets[count] = target;
        sources[count++] = source;
    }

    /** Links some slots, {@code step} apart, so that each comes to include all those before it. */
    public void addChain(int firstSlot, int step, int slots) {
        int links = Math.max(0, slots - 1);
        reserve(links);
        for (int i = 0; i < links; i++) {
            sources[count + i] = firstSlot + i * step;
            targets[count + i] = firstSlot + i * step + step;
        }
        count += links;
    }

    private void reserve(int merges) {
        if (count + merges > targets.length) {
            targets = Arrays.copyOf(targets, 2 * (count + merges));
            sources = Arrays.copyOf(sources, targets.length);
        }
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
