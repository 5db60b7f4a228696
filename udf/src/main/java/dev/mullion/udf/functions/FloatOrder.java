package dev.mullion.udf.functions;

import dev.mullion.columnar.block.Doubles;
import dev.mullion.udf.kernel.BoundAs;
import dev.mullion.udf.kernel.BoundKernel;
import dev.mullion.udf.kernel.Kernel;
import java.util.List;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * Makes the two zeros equal, and NaN equal to itself and greatest. Flink groups and joins DOUBLEs
 * by their bits, and sorts them with Java's operators, by which NaN has no place.
 */
@BoundAs(FloatOrder.Direct.class)
public final class FloatOrder {
    private FloatOrder() {}

    /** A number that orders as the value should. */
    public static long floatKey(double value) {
        return Doubles.toOrdered(Double.doubleToRawLongBits(value));
    }

    public static double floatOfKey(long key) {
        return Double.longBitsToDouble(Doubles.fromOrdered(key));
    }

    public static final class Direct extends BoundKernel {
        private static final long serialVersionUID = 1;

        public Direct(Kernel kernel, LogicalType result, List<LogicalType> arguments) {
            super(kernel, result, arguments);
        }

        public @Nullable Long eval(@Nullable Double value) {
            return value == null ? null : floatKey(value);
        }

        public @Nullable Double eval(@Nullable Long key) {
            return key == null ? null : floatOfKey(key);
        }
    }
}
