package dev.mullion.udf.aggregates;

import java.util.Arrays;
import org.apache.flink.table.functions.AggregateFunction;
import org.jspecify.annotations.Nullable;

/**
 * The SUM of doubles in a stream. It rounds only its result, so a value that is taken back leaves
 * no trace, be it huge, infinite or NaN.
 */
public final class RetractableDoubleSum
        extends AggregateFunction<Double, RetractableDoubleSum.Total> {
    private static final long serialVersionUID = 1;

    /** No number of smaller values overflows, and larger ones lose no bit when they are scaled. */
    private static final double HUGE = 0x1p950;

    private static final double HUGE_SCALE = 0x1p128;

    /** Each array holds numbers that share no bit, smallest first, and stands for their sum. */
    public static final class Total {
        public long values;
        public long nans;
        public long positiveInfinities;
        public long negativeInfinities;
        public double[] ordinary = {};
        public double[] huge = {};
    }

    @Override
    public Total createAccumulator() {
        return new Total();
    }

    public void accumulate(Total total, @Nullable Double value) {
        change(total, value, 1);
    }

    public void retract(Total total, @Nullable Double value) {
        change(total, value, -1);
    }

    public void merge(Total total, Iterable<Total> others) {
        for (Total other : others) {
            total.values += other.values;
            total.nans += other.nans;
            total.positiveInfinities += other.positiveInfinities;
            total.negativeInfinities += other.negativeInfinities;
            for (double part : other.ordinary) {
                total.ordinary = plus(total.ordinary, part);
            }
            for (double part : other.huge) {
                total.huge = plus(total.huge, part);
            }
        }
    }

    @Override
    public @Nullable Double getValue(Total total) {
        if (total.values == 0) {
            return null;
        }
        double special =
                (total.nans > 0 ? Double.NaN : 0)
                        + (total.positiveInfinities > 0 ? Double.POSITIVE_INFINITY : 0)
                        + (total.negativeInfinities > 0 ? Double.NEGATIVE_INFINITY : 0);
        return special != 0
                ? special
                : Arrays.stream(total.ordinary).sum()
                        + Arrays.stream(total.huge).sum() * HUGE_SCALE;
    }

    private static void change(Total total, @Nullable Double value, int sign) {
        if (value == null) {
            return;
        }
        total.values += sign;
        if (value.isNaN()) {
            total.nans += sign;
        } else if (value == Double.POSITIVE_INFINITY) {
            total.positiveInfinities += sign;
        } else if (value == Double.NEGATIVE_INFINITY) {
            total.negativeInfinities += sign;
        } else if (Math.abs(value) < HUGE) {
            total.ordinary = plus(total.ordinary, sign * value);
        } else {
            total.huge = plus(total.huge, sign * value / HUGE_SCALE);
        }
    }

    /** Keeps what each addition rounds off as a part of its own. */
    private static double[] plus(double[] parts, double value) {
        double[] next = new double[parts.length + 1];
        int count = 0;
        double carried = value;
        for (double part : parts) {
            double sum = carried + part;
            double taken = sum - carried;
            double lost = (carried - (sum - taken)) + (part - taken);
            if (lost != 0) {
                next[count++] = lost;
            }
            carried = sum;
        }
        if (carried != 0) {
            next[count++] = carried;
        }
        return Arrays.copyOf(next, count);
    }
}
