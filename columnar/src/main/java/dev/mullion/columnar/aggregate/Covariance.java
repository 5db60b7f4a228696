package dev.mullion.columnar.aggregate;

import static java.lang.Double.doubleToRawLongBits;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumnBuilder;

/** Covariance and correlation, merged as in {@link Variance}. */
final class Covariance extends LongSlots {
    private static final int WIDTH = 6;
    private static final int MEAN_X = 1;
    private static final int MEAN_Y = 2;
    private static final int SQUARES_X = 3;
    private static final int SQUARES_Y = 4;
    private static final int PRODUCTS = 5;

    private final AggregateKind kind;

    Covariance(AggregateKind kind) {
        super(WIDTH);
        this.kind = kind;
    }

    @Override
    public void add(int[] targets, Block arguments) {
        boolean[] nulls = NullRows.of(arguments);
        for (int row = 0; row < arguments.rows(); row++) {
            if (countOf(nulls, row) > 0) {
                combine(
                        targets[row] * WIDTH,
                        1,
                        doubleOf(arguments.column(0), row),
                        doubleOf(arguments.column(1), row));
            }
        }
    }

    @Override
    public void merge(int[] targets, Accumulator source, int[] sources, int count) {
        Covariance other = (Covariance) source;
        for (int i = 0; i < count; i++) {
            int to = targets[i] * WIDTH;
            int from = sources[i] * WIDTH;
            if (other.state[from] > 0) {
                for (int lane = SQUARES_X; lane <= PRODUCTS; lane++) {
                    addDouble(to + lane, other.doubleAt(from + lane));
                }
                combine(
                        to,
                        other.state[from],
                        other.doubleAt(from + MEAN_X),
                        other.doubleAt(from + MEAN_Y));
            }
        }
    }

    /** Adds what comes of the distance between the slot's means and those of some more rows. */
    private void combine(int at, long count, double meanX, double meanY) {
        double share = (double) count / (state[at] + count);
        double weight = share * state[at];
        double distanceX = meanX - doubleAt(at + MEAN_X);
        double distanceY = meanY - doubleAt(at + MEAN_Y);
        addDouble(at + SQUARES_X, weight * distanceX * distanceX);
        addDouble(at + SQUARES_Y, weight * distanceY * distanceY);
        addDouble(at + PRODUCTS, weight * distanceX * distanceY);
        addDouble(at + MEAN_X, share * distanceX);
        addDouble(at + MEAN_Y, share * distanceY);
        state[at] += count;
    }

    @Override
    public Column finish() {
        LongColumnBuilder results = new LongColumnBuilder();
        for (int at = 0; at < slots * WIDTH; at += WIDTH) {
            double divisor =
                    switch (kind) {
                        case CORR ->
                                Math.sqrt(doubleAt(at + SQUARES_X))
                                        * Math.sqrt(doubleAt(at + SQUARES_Y));
                        case COVAR_SAMP -> state[at] - 1;
                        default -> state[at];
                    };
            double result = doubleAt(at + PRODUCTS) / divisor;
            if (divisor <= 0) {
                results.appendNull();
            } else {
                results.append(
                        doubleToRawLongBits(
                                kind == AggregateKind.CORR
                                        ? Math.max(-1, Math.min(1, result))
                                        : result));
            }
        }
        return results.build();
    }
}
