package dev.mullion.sql.window;

import static dev.mullion.columnar.window.WindowCall.NO_COLUMN;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.sort.SortKey;
import dev.mullion.columnar.window.AggregateInput;
import dev.mullion.columnar.window.ForeignAggregate;
import dev.mullion.columnar.window.FrameAggregate;
import dev.mullion.columnar.window.NthValue;
import dev.mullion.columnar.window.Ntile;
import dev.mullion.columnar.window.Ranking;
import dev.mullion.columnar.window.Shift;
import dev.mullion.columnar.window.WindowCall;
import dev.mullion.columnar.window.WindowPlan;
import dev.mullion.sql.aggregate.OwnAggregate;
import dev.mullion.udf.rows.ColumnTypes;
import dev.mullion.udf.rows.RowCollector;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.utils.RexLiteralUtil;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Turns a {@link WindowSpec} into the plan that the kernels run, free of Calcite's types. */
final class PlanCompiler {
    private final int inputWidth;
    private final List<LogicalType> types;
    private final List<@Nullable Object> constants = new ArrayList<>();
    private final AggregateCodeGenerator generator;

    PlanCompiler(List<LogicalType> inputTypes, PlannerBase planner, ReadableConfig config) {
        inputWidth = inputTypes.size();
        types = new ArrayList<>(inputTypes);
        generator = new AggregateCodeGenerator(planner, config);
    }

    WindowPlan compile(WindowSpec spec) {
        List<WindowCall> calls = spec.calls().stream().map(this::compile).toList();
        return new WindowPlan(
                types.stream().map(ColumnTypes::of).toList(),
                constantRow(),
                spec.partition().stream()
                        .map(column -> SortKey.ascending(column, typeOf(column)))
                        .toList(),
                spec.order().stream().map(this::sortKey).toList(),
                calls,
                spec.passed());
    }

    private SortKey sortKey(RelFieldCollation key) {
        return new SortKey(
                key.getFieldIndex(),
                typeOf(key.getFieldIndex()),
                key.getDirection().isDescending(),
                key.nullDirection == RelFieldCollation.NullDirection.FIRST);
    }

    private WindowCall compile(Call call) {
        List<Integer> arguments = call.arguments().stream().map(this::columnOf).toList();
        WindowFunction function = call.function();
        if (call.operator() instanceof OwnAggregate own) {
            return new FrameAggregate(own.aggregation(), input(call, arguments), call.frame());
        }
        if (function == null) {
            return new ForeignAggregate(
                    generator.generate(call), input(call, arguments), call.frame());
        }
        boolean ignoreNulls = call.flags().ignoreNulls();
        return switch (function.family) {
            case RANKING -> new Ranking(function.rankingKind(), arguments);
            case NTILE -> new Ntile(arguments.get(0));
            case SHIFT ->
                    new Shift(
                            function == WindowFunction.LAG
                                    ? Shift.Direction.LAG
                                    : Shift.Direction.LEAD,
                            arguments.get(0),
                            arguments.size() > 1 ? arguments.get(1) : one(),
                            arguments.size() > 2 ? arguments.get(2) : NO_COLUMN,
                            ignoreNulls);
            case VALUE ->
                    new NthValue(
                            arguments.get(0),
                            arguments.size() > 1 ? arguments.get(1) : one(),
                            function == WindowFunction.LAST_VALUE || call.flags().fromLast()
                                    ? NthValue.From.LAST
                                    : NthValue.From.FIRST,
                            ignoreNulls,
                            call.frame());
            case AGGREGATE ->
                    new FrameAggregate(
                            function.aggregateKind(),
                            input(call, arguments.isEmpty() ? List.of(one()) : arguments),
                            call.frame());
        };
    }

    private AggregateInput input(Call call, List<Integer> arguments) {
        return new AggregateInput(
                arguments,
                call.flags().distinct(),
                call.filter() == null ? NO_COLUMN : columnOf(call.filter()));
    }

    private int columnOf(RexNode operand) {
        if (operand instanceof RexInputRef column) {
            return column.getIndex();
        }
        RexLiteral literal = (RexLiteral) operand;
        return constant(
                literal.isNull() ? null : RexLiteralUtil.toFlinkInternalValue(literal).f0,
                FlinkTypeFactory.toLogicalType(literal.getType()));
    }

    private int one() {
        return constant(1L, new BigIntType());
    }

    private int constant(@Nullable Object value, LogicalType type) {
        constants.add(value);
        types.add(type);
        return types.size() - 1;
    }

    private Block constantRow() {
        RowCollector row =
                new RowCollector(
                        RowType.of(
                                types.subList(inputWidth, types.size())
                                        .toArray(LogicalType[]::new)));
        row.add(GenericRowData.of(constants.toArray()));
        return row.build();
    }

    private ColumnType typeOf(int column) {
        return ColumnTypes.of(types.get(column));
    }
}
