package dev.mullion.columnar.aggregate;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Int128;
import dev.mullion.columnar.block.LongColumn;

/**
 * Variance and standard deviation. A slot is the count, the mean and the sum of squared distances
 * from it, merged by the formula of Chan, Golub and LeVeque, which a large mean does not cancel.
 */
final class Variance extends LongSlots {
    private static final int WIDTH = 3;
    private static final int MEAN = 1;
    private static final int SQUARES = 2;

    private final AggregateKind kind;
    private final ColumnType input;
    private final double unit;

    Variance(AggregateKind kind, ColumnType input) {
        super(WIDTH);
        this.kind = kind;
        this.input = input;
        unit = Math.pow(10, input.scale());
    }

    @Override
    public void load(Column column, int from, int to) {
        reset(to - from);
        for (int row = from; row < to; row++) {
            if (!column.isNull(row)) {
                state[(row - from) * WIDTH] = 1;
                state[(row - from) * WIDTH + MEAN] = doubleToRawLongBits(valueOf(column, row));
            }
        }
    }

    private double valueOf(Column column, int row) {
        if (column instanceof BytesColumn wide) {
            return Int128.read(wide.data(), wide.start(row)).doubleValue() / unit;
        }
        long value = ((LongColumn) column).values()[row];
        return input.kind() == ColumnType.Kind.DOUBLE ? longBitsToDouble(value) : value / unit;
    }

    @Override
    public void merge(int[] targets, Accumulator source, int[] sources, int count) {
        long[] into = state;
        long[] other = ((Variance) source).state;
        for (int i = 0; i < count; i++) {
            int to = targets[i] * WIDTH;
            int from = sources[i] * WIDTH;
            if (into[to] == 0) {
                into[to] = other[from];
                into[to + MEAN] = other[from + MEAN];
                into[to + SQUARES] = other[from + SQUARES];
            } else if (other[from] > 0) {
                double mean = longBitsToDouble(into[to + MEAN]);
                double distance = longBitsToDouble(other[from + MEAN]) - mean;
                double step = distance * ((double) other[from] / (into[to] + other[from]));
                double squares =
                        longBitsToDouble(into[to + SQUARES])
                                + longBitsToDouble(other[from + SQUARES]);
                into[to + SQUARES] = doubleToRawLongBits(squares + distance * step * into[to]);
                into[to + MEAN] = doubleToRawLongBits(mean + step);
                into[to] += other[from];
            }
        }
    }

    @Override
    public Column finish() {
        int lost = kind == AggregateKind.VAR_SAMP || kind == AggregateKind.STDDEV_SAMP ? 1 : 0;
        boolean root = kind == AggregateKind.STDDEV_POP || kind == AggregateKind.STDDEV_SAMP;
        long[] values = new long[slots];
        for (int slot = 0; slot < values.length; slot++) {
            double variance =
                    longBitsToDouble(state[slot * WIDTH + SQUARES]) / (state[slot * WIDTH] - lost);
            values[slot] = doubleToRawLongBits(root ? Math.sqrt(variance) : variance);
        }
        return new LongColumn(values, slotsWithFewerThan(1 + lost));
    }
}
