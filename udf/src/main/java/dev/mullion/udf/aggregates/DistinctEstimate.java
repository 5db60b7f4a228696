package dev.mullion.udf.aggregates;

import dev.mullion.columnar.aggregate.AggregateKind;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.InputTypeStrategy;
import org.jspecify.annotations.Nullable;

/** {@code ndv} of integers or strings. */
public final class DistinctEstimate extends SetFunction {
    private static final long serialVersionUID = 1;

    DistinctEstimate() {
        super(AggregateKind.HLL_OF, DataTypes.BIGINT(), DataTypes.STRING());
    }

    @Override
    public void accumulate(Partial partial, @Nullable Object... arguments) {
        super.accumulate(
                partial,
                arguments[0] instanceof Number number
                        ? StringData.fromString(number.toString())
                        : arguments[0]);
    }

    @Override
    InputTypeStrategy inputs() {
        return InputTypeStrategies.or(
                super.inputs(), InputTypeStrategies.sequence(internal(DataTypes.BIGINT())));
    }
}
