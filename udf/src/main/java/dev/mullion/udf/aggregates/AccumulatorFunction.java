package dev.mullion.udf.aggregates;

import dev.mullion.columnar.aggregate.Accumulator;
import dev.mullion.columnar.aggregate.Aggregation;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.udf.rows.BlockRow;
import dev.mullion.udf.rows.ColumnTypes;
import dev.mullion.udf.rows.RowCollector;
import java.util.List;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.AggregateFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.InputTypeStrategies;
import org.apache.flink.table.types.inference.InputTypeStrategy;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Any {@link Aggregation} as a Flink aggregate on Flink's internal values. It merges but does not
 * retract, so Flink refuses to plan it over input that can be taken back.
 */
public class AccumulatorFunction extends AggregateFunction<Object, Partial> {
    private static final long serialVersionUID = 1;
    private static final int[] ONLY_SLOT = {0};

    private final Aggregation aggregation;
    private final RowType argumentTypes;
    private final LogicalType resultType;
    private transient @Nullable Borders borders;

    private record Borders(
            List<ColumnType> types,
            RowCollector arguments,
            BlockRow result,
            RowData.FieldGetter getter) {}

    public AccumulatorFunction(
            Aggregation aggregation, List<LogicalType> argumentTypes, LogicalType resultType) {
        this.aggregation = aggregation;
        this.argumentTypes =
                RowType.of(
                        argumentTypes.stream()
                                .map(type -> type.copy(true))
                                .toArray(LogicalType[]::new));
        this.resultType = resultType.copy(true);
    }

    @Override
    public Partial createAccumulator() {
        return new Partial();
    }

    public void accumulate(Partial partial, @Nullable Object... arguments) {
        add(partial, row(arguments));
    }

    final Block row(@Nullable Object[] arguments) {
        RowCollector row = borders().arguments;
        row.add(GenericRowData.of(arguments));
        return row.build();
    }

    final void add(Partial partial, Block row) {
        open(partial).add(ONLY_SLOT, row);
    }

    final List<ColumnType> argumentColumns() {
        return borders().types;
    }

    public void merge(Partial partial, Iterable<Partial> others) {
        for (Partial other : others) {
            if (!other.isEmpty()) {
                partial.setting = other.setting;
                open(partial).merge(ONLY_SLOT, open(other), ONLY_SLOT, 1);
            }
        }
    }

    @Override
    public @Nullable Object getValue(Partial partial) {
        if (partial.isEmpty()) {
            return null;
        }
        Borders row = borders();
        row.result.pointTo(new Block(1, open(partial).finish()));
        return row.getter.getFieldOrNull(row.result.moveTo(0));
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory factory) {
        return TypeInference.newBuilder()
                .inputTypeStrategy(inputs())
                .accumulatorTypeStrategy(TypeStrategies.explicit(Partial.TYPE))
                .outputTypeStrategy(
                        TypeStrategies.explicit(DataTypeUtils.toInternalDataType(resultType)))
                .build();
    }

    InputTypeStrategy inputs() {
        return InputTypeStrategies.explicitSequence(
                argumentTypes.getChildren().stream()
                        .map(DataTypeUtils::toInternalDataType)
                        .toArray(DataType[]::new));
    }

    Aggregation aggregation(Partial partial) {
        return aggregation;
    }

    private Accumulator open(Partial partial) {
        return partial.open(aggregation(partial), borders().types);
    }

    private Borders borders() {
        if (borders == null) {
            FlinkFrame.refuseUntimed();
            borders =
                    new Borders(
                            ColumnTypes.of(argumentTypes),
                            new RowCollector(argumentTypes),
                            new BlockRow(RowType.of(resultType)),
                            RowData.createFieldGetter(resultType, 0));
        }
        return borders;
    }
}
