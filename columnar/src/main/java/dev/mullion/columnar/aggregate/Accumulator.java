package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;

/**
 * Partial results of one aggregate, in numbered slots. Merging is associative and commutative, and
 * nothing is ever subtracted, so one huge value cannot spoil the sums that follow it. Every method
 * works on many slots, which keeps dispatch out of the loops.
 */
public interface Accumulator {
    /** Starts again with this many empty slots. */
    void reset(int slots);

    /** Starts again with one slot for each row in the range. A NULL leaves its slot empty. */
    void load(Column input, int from, int to);

    /**
     * Merges slot {@code sources[i]} of {@code source} into slot {@code targets[i]}, for each i
     * below {@code count} in turn. The source is of the same aggregate, and may be this
     * accumulator.
     */
    void merge(int[] targets, Accumulator source, int[] sources, int count);

    /** The aggregate's value for each slot. */
    Column finish();

    /** The slots as one row each, for {@link #restore}. */
    Block save();

    void restore(Block saved);
}
