package dev.mullion.udf.functions;

import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.inference.TypeInference;
import org.jspecify.annotations.Nullable;

/** A call on constants that is computed once. Flink has no literal for an array or a bitmap. */
public final class ConstantKernel extends ScalarFunction {
    private static final long serialVersionUID = 1;

    private record Result(@Nullable Object value) {}

    private final BoundKernel kernel;
    private transient @Nullable Result result;

    public ConstantKernel(BoundKernel kernel) {
        this.kernel = kernel;
    }

    public @Nullable Object eval(@Nullable Object... constants) {
        Result known = result;
        if (known == null) {
            known = new Result(kernel.eval(constants));
            result = known;
        }
        return known.value;
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        return kernel.getTypeInference(types);
    }
}
