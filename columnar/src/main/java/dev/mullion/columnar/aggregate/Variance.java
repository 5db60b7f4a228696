package dev.mullion.columnar.aggregate;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import dev.mullion.columnar.block.Block;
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
    public void add(int[] targets, Block arguments) {
        Column column = arguments.column(0);
        for (int row = 0; row < arguments.rows(); row++) {
            if (!column.isNull(row)) {
                combine(targets[row] * WIDTH, 1, valueOf(column, row), 0);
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
        Variance other = (Variance) source;
        for (int i = 0; i < count; i++) {
            int from = sources[i] * WIDTH;
            if (other.state[from] > 0) {
                combine(
                        targets[i] * WIDTH,
                        other.state[from],
                        other.doubleAt(from + MEAN),
                        other.doubleAt(from + SQUARES));
            }
        }
    }

    private void combine(int at, long count, double mean, double squares) {
        long held = state[at];
        double distance = mean - doubleAt(at + MEAN);
        double step = distance * ((double) count / (held + count));
        addDouble(at + SQUARES, held == 0 ? squares : squares + distance * step * held);
        addDouble(at + MEAN, step);
        state[at] += count;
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
