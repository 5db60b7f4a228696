package dev.mullion.columnar.aggregate;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import dev.mullion.columnar.block.Block;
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
    public void add(int[] targets, Block arguments) {
        recount(targets, arguments);
        long[] values = ((LongColumn) arguments.column(0)).values();
        boolean[] nulls = arguments.column(0).nulls();
        for (int row = 0; row < values.length; row++) {
            long count = countOf(nulls, row);
            int at = targets[row] * WIDTH;
            state[at] += count;
            addDouble(at + 1, longBitsToDouble(values[row] & -count));
        }
    }

    @Override
    public void addToFirst(Block arguments) {
        if (arguments.width() > 1) {
            add(new int[arguments.rows()], arguments);
            return;
        }
        long[] values = ((LongColumn) arguments.column(0)).values();
        boolean[] nulls = arguments.column(0).nulls();
        double sum = doubleAt(1);
        for (int row = 0; row < values.length; row++) {
            sum += longBitsToDouble(values[row] & -countOf(nulls, row));
        }
        state[0] += countAll(nulls, values.length);
        state[1] = doubleToRawLongBits(sum);
    }

    @Override
    public void load(Block arguments, int from, int to) {
        Column input = arguments.column(0);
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
            addDouble(to + 1, longBitsToDouble(other[from + 1]));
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
