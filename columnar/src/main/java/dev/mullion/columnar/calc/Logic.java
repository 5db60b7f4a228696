package dev.mullion.columnar.calc;

import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;

/** SQL's logic of three values. */
public enum Logic implements Operation {
    AND,
    OR,
    NOT,
    IS_TRUE,
    /** Of a value of any type. */
    IS_NULL,
    /** The second operand where the first is true, and else the third. */
    IF;

    @Override
    public Column apply(Column... operands) {
        Column first = operands[0];
        return switch (this) {
            case AND -> connect(first, operands[1], 0);
            case OR -> connect(first, operands[1], 1);
            case NOT -> not(first);
            case IS_TRUE -> new LongColumn(Operands.truths(first, 0), null);
            case IS_NULL -> isNull(first);
            case IF -> choose(Operands.truths(first, 0), operands[1], operands[2]);
        };
    }

    /**
     * @param deciding the value that is the result if either side has it
     */
    private static Column connect(Column left, Column right, long deciding) {
        long[] a = Operands.truths(left, deciding ^ 1);
        long[] b = Operands.truths(right, deciding ^ 1);
        long[] out = new long[a.length];
        for (int row = 0; row < out.length; row++) {
            out[row] = ((a[row] ^ deciding) & (b[row] ^ deciding)) ^ deciding;
        }
        boolean[] unknown = Operands.either(left.nulls(), right.nulls());
        if (unknown == null) {
            return new LongColumn(out, null);
        }
        boolean[] nulls = new boolean[out.length];
        for (int row = 0; row < out.length; row++) {
            nulls[row] = unknown[row] && out[row] != deciding;
        }
        return new LongColumn(out, nulls);
    }

    private static Column not(Column operand) {
        long[] values = Operands.values(operand);
        long[] out = new long[values.length];
        for (int row = 0; row < out.length; row++) {
            out[row] = values[row] ^ 1;
        }
        return new LongColumn(out, operand.nulls());
    }

    private static Column isNull(Column operand) {
        long[] out = new long[operand.size()];
        boolean[] nulls = operand.nulls();
        for (int row = 0; nulls != null && row < out.length; row++) {
            out[row] = nulls[row] ? 1 : 0;
        }
        return new LongColumn(out, null);
    }

    private static Column choose(long[] holds, Column then, Column otherwise) {
        long[] a = Operands.values(then);
        long[] b = Operands.values(otherwise);
        long[] out = new long[holds.length];
        for (int row = 0; row < out.length; row++) {
            out[row] = b[row] ^ ((a[row] ^ b[row]) & -holds[row]);
        }
        if (then.nulls() == null && otherwise.nulls() == null) {
            return new LongColumn(out, null);
        }
        boolean[] nulls = new boolean[out.length];
        boolean any = false;
        for (int row = 0; row < out.length; row++) {
            nulls[row] = (holds[row] != 0 ? then : otherwise).isNull(row);
            any |= nulls[row];
        }
        return new LongColumn(out, any ? nulls : null);
    }
}
