package dev.mullion.udf.kernel;

import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.inference.TypeInference;
import org.jspecify.annotations.Nullable;

/** A call on constants that is computed once. Flink has no literal for an array or a bitmap. */
public final class ConstantKernel extends ScalarFunction {
    private static final long serialVersionUID = 1;

    private record Result(@Nullable Object value) {}

    private final BoundKernel kernel;

    /** Flink makes one instance of all functions that serialise alike, so this tells them apart. */
    @SuppressWarnings("unused")
    private final String constantsText;

    private transient @Nullable Result result;

    public ConstantKernel(BoundKernel kernel, String constantsText) {
        this.kernel = kernel;
        this.constantsText = constantsText;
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
