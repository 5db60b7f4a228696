package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;

/** COUNT of the rows that have no NULL argument. */
final class Count extends LongSlots {
    Count() {
        super(1);
    }

    @Override
    public void add(int[] targets, Block arguments) {
        long[] into = state;
        boolean[] nulls = NullRows.of(arguments);
        for (int row = 0; row < arguments.rows(); row++) {
            into[targets[row]] += countOf(nulls, row);
        }
    }

    @Override
    public void addToFirst(Block arguments) {
        state[0] += countAll(NullRows.of(arguments), arguments.rows());
    }

    @Override
    public void load(Block arguments, int from, int to) {
        resize(to - from);
        boolean[] nulls = NullRows.of(arguments);
        for (int row = from; row < to; row++) {
            state[row - from] = countOf(nulls, row);
        }
    }

    @Override
    public void merge(int[] targets, Accumulator source, int[] sources, int count) {
        long[] into = state;
        long[] other = ((Count) source).state;
        for (int i = 0; i < count; i++) {
            into[targets[i]] += other[sources[i]];
        }
    }

    @Override
    public Column finish() {
        return new LongColumn(lane(0), null);
    }
}
