package dev.mullion.udf.aggregates;

import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.functions.FunctionKind;
import org.apache.flink.table.types.inference.ConstantArgumentCount;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.TypeInference;

/**
 * A window function that Flink's OVER cannot carry. A call with so many arguments fails to plan.
 */
record Refused(int arguments, String why) implements FunctionDefinition {
    @Override
    public FunctionKind getKind() {
        return FunctionKind.AGGREGATE;
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory factory) {
        return TypeInference.newBuilder()
                .inputTypeStrategy(
                        InputTypeStrategies.wildcardWithCount(ConstantArgumentCount.of(arguments)))
                .outputTypeStrategy(
                        call -> {
                            throw new ValidationException(why);
                        })
                .build();
    }
}
