package dev.mullion.udf.functions;

import org.apache.flink.table.functions.AggregateFunction;
import org.jspecify.annotations.Nullable;

/** {@code bit_and}, {@code bit_or} and {@code bit_xor}. No values give NULL. */
public final class BitAggregate extends AggregateFunction<Long, BitAggregate.Bits> {
    private static final long serialVersionUID = 1;

    /** How two values combine. */
    public enum Operation {
        AND,
        OR,
        XOR
    }

    /** The values so far, combined. */
    public static final class Bits {
        public @Nullable Long value;
    }

    private final Operation operation;

    public BitAggregate(Operation operation) {
        this.operation = operation;
    }

    @Override
    public Bits createAccumulator() {
        return new Bits();
    }

    public void accumulate(Bits bits, @Nullable Long value) {
        if (value != null) {
            bits.value = bits.value == null ? value.longValue() : combine(bits.value, value);
        }
    }

    public void merge(Bits bits, Iterable<Bits> others) {
        others.forEach(other -> accumulate(bits, other.value));
    }

    @Override
    public @Nullable Long getValue(Bits bits) {
        return bits.value;
    }

    private long combine(long left, long right) {
        return switch (operation) {
            case AND -> left & right;
            case OR -> left | right;
            case XOR -> left ^ right;
        };
    }
}
