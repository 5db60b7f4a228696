package dev.mullion.udf.functions;

import dev.mullion.columnar.UserError;
import dev.mullion.udf.kernel.BoundAs;
import dev.mullion.udf.kernel.BoundKernel;
import dev.mullion.udf.kernel.Kernel;
import java.util.List;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** Arithmetic that fails where a BIGINT would wrap, and gives NULL for a zero divisor. */
@BoundAs(CheckedArithmetic.Direct.class)
public final class CheckedArithmetic {
    private CheckedArithmetic() {}

    public static long add(long left, long right) {
        long sum = left + right;
        if (((left ^ sum) & (right ^ sum)) < 0) {
            throw overflow(left, "+", right);
        }
        return sum;
    }

    public static long subtract(long left, long right) {
        long difference = left - right;
        if (((left ^ right) & (left ^ difference)) < 0) {
            throw overflow(left, "-", right);
        }
        return difference;
    }

    public static long multiply(long left, long right) {
        long product = left * right;
        if (Math.multiplyHigh(left, right) != product >> (Long.SIZE - 1)) {
            throw overflow(left, "*", right);
        }
        return product;
    }

    public static @Nullable Long quotient(long left, long right) {
        if (left == Long.MIN_VALUE && right == -1) {
            throw overflow(left, "DIV", right);
        }
        return right == 0 ? null : left / right;
    }

    public static @Nullable Double divide(double left, double right) {
        return right == 0 ? null : left / right;
    }

    private static UserError overflow(long left, String operator, long right) {
        return new UserError(
                "BIGINT overflow: "
                        + left
                        + " "
                        + operator
                        + " "
                        + right
                        + " is out of range. CAST an operand to DECIMAL(38, 0) or DOUBLE.");
    }

    public static final class Direct extends BoundKernel {
        private static final long serialVersionUID = 1;

        private final int operation;

        public Direct(Kernel kernel, LogicalType result, List<LogicalType> arguments) {
            super(kernel, result, arguments);
            this.operation =
                    List.of("add", "subtract", "multiply", "quotient").indexOf(kernel.name());
        }

        public @Nullable Double eval(@Nullable Double left, @Nullable Double right) {
            return left == null || right == null ? null : divide(left, right);
        }

        public @Nullable Long eval(@Nullable Long left, @Nullable Long right) {
            if (left == null || right == null) {
                return null;
            }
            return switch (operation) {
                case 0 -> add(left, right);
                case 1 -> subtract(left, right);
                case 2 -> multiply(left, right);
                default -> quotient(left, right);
            };
        }
    }
}
