package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.ColumnType;

/** The aggregates that have an {@link Accumulator}. All but COUNT are NULL over no values. */
public enum AggregateKind {
    COUNT,
    /** Integers give a 64-bit integer, doubles a double, decimals 38 digits of the same scale. */
    SUM,
    /** Decimals give 38 digits with at least {@link #MIN_AVERAGE_SCALE} after the point. */
    AVG,
    MIN,
    MAX,
    VAR_POP,
    VAR_SAMP,
    STDDEV_POP,
    STDDEV_SAMP,
    BIT_AND,
    BIT_OR,
    BIT_XOR;

    public static final int MIN_AVERAGE_SCALE = 4;

    public Accumulator accumulator(ColumnType input) {
        return switch (this) {
            case COUNT -> new Count();
            case SUM, AVG ->
                    input.kind() == ColumnType.Kind.DOUBLE
                            ? new DoubleSum(this)
                            : new ExactSum(this, input);
            case MIN, MAX -> input.isLong() ? new LongFold(this, input) : new BytesExtreme(this);
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> new Variance(this, input);
            case BIT_AND, BIT_OR, BIT_XOR -> new LongFold(this, input);
        };
    }

    /** Whether a repeated value leaves the result as it was, so that DISTINCT changes nothing. */
    public boolean ignoresRepeats() {
        return this == MIN || this == MAX || this == BIT_AND || this == BIT_OR;
    }
}
