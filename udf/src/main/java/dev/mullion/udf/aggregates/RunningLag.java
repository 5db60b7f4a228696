package dev.mullion.udf.aggregates;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.join.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.ArgumentTypeStrategy;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.Signature;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.utils.LogicalTypeMerging;
import org.jspecify.annotations.Nullable;

/** {@code lag(x[, n[, default]])}. Flink's own can turn a NULL into another value. */
public final class RunningLag extends RunningFunction<Object, RunningLag.Recent> {
    private static final long serialVersionUID = 1;

    /** How far back an offset may reach that is greater than all before it. */
    private static final int MIN_KEPT = 32;

    /** The last values, oldest first, and what the last row gets. */
    public static final class Recent extends Rows {
        public List<@Nullable Object> values = new ArrayList<>();
        public @Nullable Object result;
    }

    RunningLag() {
        super("lag");
    }

    @Override
    public Recent createAccumulator() {
        return new Recent();
    }

    public void accumulate(Recent recent, @Nullable Object... arguments) {
        enterAlone(recent);
        recent.values.add(arguments[0]);
        recent.result = null;
        if (arguments.length > 1 && arguments[1] == null) {
            return;
        }
        long offset =
                arguments.length > 1 ? ((Number) requireNonNull(arguments[1])).longValue() : 1;
        int kept = recent.values.size();
        if (offset < 0 || (offset >= kept && offset < recent.count)) {
            throw refusal(
                    "was given the offset "
                            + offset
                            + ". It must be a constant from 0 up, or vary from 0 to "
                            + MIN_KEPT
                            + ".");
        }
        if (offset < kept) {
            recent.result = recent.values.get(kept - 1 - (int) offset);
        } else if (arguments.length > 2) {
            recent.result = arguments[2];
        }
        long needed = Math.max(MIN_KEPT, offset);
        if (kept / 2 > needed) {
            recent.values.subList(0, kept - (int) needed).clear();
        }
    }

    @Override
    public @Nullable Object getValue(Recent recent) {
        read(recent);
        return recent.result;
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory factory) {
        ArgumentTypeStrategy value = new ValueType();
        ArgumentTypeStrategy offset =
                InputTypeStrategies.logical(LogicalTypeFamily.INTEGER_NUMERIC);
        return TypeInference.newBuilder()
                .inputTypeStrategy(
                        InputTypeStrategies.or(
                                InputTypeStrategies.sequence(value),
                                InputTypeStrategies.sequence(value, offset),
                                InputTypeStrategies.sequence(value, offset, value)))
                .accumulatorTypeStrategy(
                        call ->
                                commonType(call)
                                        .map(
                                                type ->
                                                        DataTypes.STRUCTURED(
                                                                Recent.class,
                                                                DataTypes.FIELD(
                                                                        "count",
                                                                        DataTypes.BIGINT()
                                                                                .notNull()
                                                                                .bridgedTo(
                                                                                        long
                                                                                                .class)),
                                                                DataTypes.FIELD(
                                                                        "values",
                                                                        DataTypes.ARRAY(type)
                                                                                .bridgedTo(
                                                                                        List
                                                                                                .class)),
                                                                DataTypes.FIELD("result", type))))
                .outputTypeStrategy(RunningLag::commonType)
                .build();
    }

    /** The type in which the value and the default meet. */
    private static Optional<DataType> commonType(CallContext call) {
        List<DataType> types = call.getArgumentDataTypes();
        return LogicalTypeMerging.findCommonType(
                        List.of(
                                types.get(0).getLogicalType(),
                                types.get(types.size() > 2 ? 2 : 0).getLogicalType()))
                .map(type -> DataTypes.of(type).nullable());
    }

    private record ValueType() implements ArgumentTypeStrategy {
        @Override
        public Optional<DataType> inferArgumentType(
                CallContext call, int index, boolean throwOnFailure) {
            return commonType(call);
        }

        @Override
        public Signature.Argument getExpectedArgument(FunctionDefinition function, int index) {
            return Signature.Argument.ofGroup("COMMON");
        }
    }
}
