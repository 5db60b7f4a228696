package dev.mullion.udf.functions;

import dev.mullion.udf.kernel.InternalArgument;
import dev.mullion.udf.kernel.ValueType;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** Tests a value against the constants of a long IN list, which all have the value's type. */
public final class InSet extends ScalarFunction {
    private static final long serialVersionUID = 1;

    private final LogicalType type;
    private final Set<Object> keys;

    /** The constants are in Flink's internal form, and none is NULL. */
    public InSet(LogicalType type, List<Object> constants) {
        this.type = type.copy(true);
        this.keys =
                constants.stream().map(InSet::key).collect(Collectors.toCollection(HashSet::new));
    }

    public @Nullable Boolean eval(@Nullable Object value) {
        return value == null ? null : keys.contains(key(value));
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        return InternalArgument.inference(List.of(type), ValueType.BOOLEAN.sqlType());
    }

    /** A serialisable form that is equal just when SQL's values are. Adding 0 turns -0 into 0. */
    static Object key(Object value) {
        if (value instanceof Double || value instanceof Float) {
            return ((Number) value).doubleValue() + 0.0;
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value instanceof Number ? value : value.toString();
    }
}
