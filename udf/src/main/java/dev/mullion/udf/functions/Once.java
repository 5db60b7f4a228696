package dev.mullion.udf.functions;

import dev.mullion.udf.kernel.InternalArgument;
import dev.mullion.udf.kernel.ValueType;
import java.util.List;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/**
 * Gives its first argument. It claims to be random, so the optimizer makes no copies of the call,
 * and takes two calls for the same only if their second arguments are equal.
 */
public final class Once extends ScalarFunction {
    private static final long serialVersionUID = 1;

    private final LogicalType type;

    public Once(LogicalType type) {
        this.type = type;
    }

    public @Nullable Object eval(@Nullable Object value, @Nullable Object name) {
        return value;
    }

    @Override
    public boolean isDeterministic() {
        return false;
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        return InternalArgument.inference(
                List.of(type.copy(true), ValueType.STRING.sqlType()), type);
    }
}
