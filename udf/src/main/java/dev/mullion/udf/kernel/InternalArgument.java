package dev.mullion.udf.kernel;

import dev.mullion.udf.rows.ObjectTypes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.ArgumentTypeStrategy;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.InputTypeStrategy;
import org.apache.flink.table.types.inference.Signature;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.utils.DataTypeUtils;

/**
 * Takes an argument in Flink's internal form. Length and precision may differ from those planned,
 * because the optimizer replaces a column by the constant that a filter pins it to.
 */
public record InternalArgument(LogicalType planned) implements ArgumentTypeStrategy {
    /** The signature of a function whose types the planner has settled. */
    public static TypeInference inference(List<LogicalType> arguments, LogicalType result) {
        return TypeInference.newBuilder()
                .inputTypeStrategy(sequence(arguments))
                .outputTypeStrategy(
                        TypeStrategies.explicit(DataTypeUtils.toInternalDataType(result)))
                .build();
    }

    static InputTypeStrategy sequence(List<LogicalType> types) {
        return InputTypeStrategies.sequence(
                types.stream().map(InternalArgument::new).toArray(ArgumentTypeStrategy[]::new));
    }

    @Override
    public Optional<DataType> inferArgumentType(
            CallContext call, int index, boolean throwOnFailure) {
        LogicalType actual = call.getArgumentDataTypes().get(index).getLogicalType();
        boolean sameKind =
                (actual.is(planned.getTypeRoot())
                                && !actual.isAnyOf(LogicalTypeRoot.RAW, LogicalTypeRoot.ARRAY))
                        || Stream.of(
                                        LogicalTypeFamily.CHARACTER_STRING,
                                        LogicalTypeFamily.BINARY_STRING)
                                .anyMatch(family -> actual.is(family) && planned.is(family));
        DataType wanted = DataTypeUtils.toInternalDataType(sameKind ? actual.copy(true) : planned);
        return InputTypeStrategies.explicit(wanted).inferArgumentType(call, index, throwOnFailure);
    }

    @Override
    public Signature.Argument getExpectedArgument(FunctionDefinition function, int index) {
        return Signature.Argument.of(ObjectTypes.name(planned));
    }
}
