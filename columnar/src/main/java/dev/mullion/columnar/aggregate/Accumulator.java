package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;

/**
 * Partial results of one {@link Aggregation}, in numbered slots. Merging is associative, and
 * nothing is ever subtracted, so one huge value cannot spoil the sums that follow it. Every method
 * works on many slots, which keeps dispatch out of the loops.
 */
public interface Accumulator {
    /** Starts again with this many empty slots. */
    void reset(int slots);

    /** Adds empty slots until there are this many. Growing by a few at a time is cheap. */
    void grow(int slots);

    /** Adds each row of the arguments to slot {@code slots[row]}, and holds on to neither. */
    void add(int[] slots, Block arguments);

    /** Adds every row to slot 0, as for an aggregation without keys. */
    default void addToFirst(Block arguments) {
        add(new int[arguments.rows()], arguments);
    }

    /** Starts again with one slot for each row in the range. It may hold on to the arguments. */
    default void load(Block arguments, int from, int to) {
        reset(to - from);
        add(Columns.sequence(0, to - from), arguments.slice(from, to));
    }

    /**
     * Merges slot {@code sources[i]} of {@code source} into slot {@code targets[i]}, for each i
     * below {@code count} in turn. The source is of the same aggregate, and may be this
     * accumulator. It keeps its values.
     */
    void merge(int[] targets, Accumulator source, int[] sources, int count);

    /** The aggregate's value for each slot. More may be added afterwards. */
    Column finish();

    /** The slots as one row each, for {@link #restore}. */
    Block save();

    /** Starts again with the saved slots. */
    void restore(Block saved);

    /** Roughly the heap that the slots take. It is cheap to ask. */
    long byteSize();
}
