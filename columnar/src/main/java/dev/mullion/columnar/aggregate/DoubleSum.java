package dev.mullion.columnar.aggregate;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;

/** SUM and AVG of doubles. A slot is the count and the sum. */
final class DoubleSum extends LongSlots {
    private static final int WIDTH = 2;

    private final AggregateKind kind;

    DoubleSum(AggregateKind kind) {
        super(WIDTH);
        this.kind = kind;
    }

    @Override
    public void load(Column input, int from, int to) {
        resize(to - from);
        long[] values = ((LongColumn) input).values();
        boolean[] nulls = input.nulls();
        for (int row = from; row < to; row++) {
            long count = countOf(nulls, row);
            state[(row - from) * WIDTH] = count;
            state[(row - from) * WIDTH + 1] = values[row] & -count;
        }
    }

    @Override
    public void merge(int[] targets, Accumulator source, int[] sources, int count) {
        long[] into = state;
        long[] other = ((DoubleSum) source).state;
        for (int i = 0; i < count; i++) {
            int to = targets[i] * WIDTH;
            int from = sources[i] * WIDTH;
            into[to] += other[from];
            into[to + 1] =
                    doubleToRawLongBits(
                            longBitsToDouble(into[to + 1]) + longBitsToDouble(other[from + 1]));
        }
    }

    @Override
    public Column finish() {
        long[] values = lane(1);
        if (kind == AggregateKind.AVG) {
            for (int slot = 0; slot < slots; slot++) {
                values[slot] =
                        doubleToRawLongBits(longBitsToDouble(values[slot]) / state[slot * WIDTH]);
            }
        }
        return new LongColumn(values, slotsWithFewerThan(1));
    }
}
