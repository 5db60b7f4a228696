package dev.mullion.sql.window;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.window.Frame;
import dev.mullion.sql.aggregate.WindowBridge;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.window.WrittenFrame.Bound;
import dev.mullion.sql.window.WrittenFrame.Measure;
import dev.mullion.udf.rows.ColumnTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlAggFunction;
import org.apache.flink.table.planner.functions.bridging.BridgingSqlFunction;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;
import org.jspecify.annotations.Nullable;

/** Reads an OVER expression, whether our parser or Flink's made it, as a call and its keys. */
final class OverReader {
    private final RelOptCluster cluster;
    private final RexBuilder rex;
    private final WindowBridge dialect;

    record OrderKey(
            RexNode value,
            RelFieldCollation.Direction direction,
            RelFieldCollation.NullDirection nulls) {}

    record Keys(List<RexNode> partition, List<OrderKey> order) {}

    record KeyedCall(Keys keys, Call call) {}

    OverReader(RelOptCluster cluster) {
        this.cluster = cluster;
        rex = cluster.getRexBuilder();
        dialect = new WindowBridge(cluster);
    }

    KeyedCall read(RexOver over) {
        RexWindow window = over.getWindow();
        List<RexNode> partition = new ArrayList<>(window.partitionKeys);
        if (partition.isEmpty()
                || !(partition.get(partition.size() - 1) instanceof RexCall marker
                        && marker.getOperator() instanceof CallDetails details)) {
            boolean approximate =
                    over.getAggOperator()
                            .getName()
                            .equalsIgnoreCase(WindowFunction.APPROXIMATE_COUNT);
            CallDetails.Flags flags =
                    new CallDetails.Flags(
                            over.isDistinct() || approximate, over.ignoreNulls(), false);
            return read(over, partition, flinkFrame(window), flags, null);
        }
        partition.remove(partition.size() - 1);
        try {
            return read(
                    over,
                    partition,
                    details.frame,
                    details.flags,
                    marker.getOperands().stream().findFirst().orElse(null));
        } catch (UserError error) {
            throw Positions.error(details.position, Objects.toString(error.getMessage()));
        }
    }

    private KeyedCall read(
            RexOver over,
            List<RexNode> partition,
            WrittenFrame written,
            CallDetails.Flags flags,
            @Nullable RexNode filter) {
        List<RexFieldCollation> orderKeys = List.copyOf(over.getWindow().orderKeys);
        Keys keys =
                new Keys(
                        partition.stream().map(this::sortable).distinct().toList(),
                        orderKeys.stream()
                                .map(
                                        key ->
                                                new OrderKey(
                                                        sortable(key.left),
                                                        key.getDirection(),
                                                        key.getNullDirection()))
                                .toList());
        Frame frame = written.resolve(orderKeys.stream().map(key -> key.left.getType()).toList());
        WindowFunction function = functionOf(over);
        if (function == null) {
            RelDataType type =
                    cluster.getTypeFactory().createTypeWithNullability(over.getType(), true);
            WindowBridge.FlinkCall foreign = dialect.flinkCall(over);
            return new KeyedCall(
                    keys,
                    new Call(
                            null,
                            foreign.function(),
                            foreignArguments(foreign),
                            filter,
                            flags,
                            frame,
                            type,
                            null));
        }
        WindowTypes types = new WindowTypes(cluster.getTypeFactory(), function);
        List<RelDataType> argumentTypes =
                over.getOperands().stream().map(RexNode::getType).toList();
        List<RelDataType> parameters = types.parameters(argumentTypes);
        boolean comparesArguments =
                function.family == WindowFunction.Family.RANKING || flags.distinct();
        List<RexNode> arguments = new ArrayList<>();
        for (RexNode operand : over.getOperands()) {
            RexNode argument = dialect.cast(operand, parameters.get(arguments.size()));
            arguments.add(comparesArguments ? sortable(argument) : argument);
        }
        return new KeyedCall(
                keys,
                new Call(
                        function,
                        new WindowOperator(function),
                        arguments,
                        filter,
                        flags,
                        function.family.usesFrame() ? frame : Frame.DEFAULT,
                        types.result(argumentTypes),
                        null));
    }

    /** The expression's value, given the column that holds its call's. */
    RexNode valueOf(RexOver over, RexNode result) {
        RexNode value = result;
        // Flink's parser turns SUM into a count and a sum that is zero for no rows.
        if (over.getKind() == SqlKind.SUM0) {
            value =
                    rex.makeCall(
                            FlinkSqlOperatorTable.CASE,
                            rex.makeCall(FlinkSqlOperatorTable.IS_NULL, result),
                            rex.makeZeroLiteral(result.getType()),
                            result);
        }
        return value.getType().equals(over.getType())
                ? value
                : rex.makeAbstractCast(over.getType(), value, false);
    }

    private static @Nullable WindowFunction functionOf(RexOver over) {
        if (over.getKind() == SqlKind.SUM0) {
            return WindowFunction.SUM;
        }
        return over.getAggOperator() instanceof BridgingSqlAggFunction
                ? null
                : WindowFunction.named(over.getAggOperator().getName()).orElse(null);
    }

    /** Flink's JSON aggregates expect their values as JSON text already. */
    private List<RexNode> foreignArguments(WindowBridge.FlinkCall call) {
        List<RexNode> arguments = new ArrayList<>(call.arguments());
        SqlKind kind = call.function().getKind();
        if (kind == SqlKind.JSON_ARRAYAGG || kind == SqlKind.JSON_OBJECTAGG) {
            int value = arguments.size() - 1;
            arguments.set(
                    value,
                    rex.makeCall(
                            BridgingSqlFunction.of(cluster, BuiltInFunctionDefinitions.JSON_STRING),
                            arguments.get(value)));
        }
        return arguments;
    }

    private RexNode sortable(RexNode key) {
        if (SqlTypeUtil.isNull(key.getType())) {
            return rex.makeNullLiteral(cluster.getTypeFactory().createSqlType(SqlTypeName.INTEGER));
        }
        return ColumnTypes.isSerialised(FlinkTypeFactory.toLogicalType(key.getType()))
                ? dialect.sortableBytes(key)
                : key;
    }

    private static WrittenFrame flinkFrame(RexWindow window) {
        return new WrittenFrame(
                window.isRows() ? Frame.Unit.ROWS : Frame.Unit.RANGE,
                flinkBound(window.getLowerBound()),
                flinkBound(window.getUpperBound()),
                Frame.Exclusion.NO_OTHERS);
    }

    private static Bound flinkBound(RexWindowBound bound) {
        if (bound.isUnbounded() || bound.isCurrentRow()) {
            return bound.isUnbounded() ? Bound.UNBOUNDED : Bound.CURRENT_ROW;
        }
        if (!(bound.getOffset() instanceof RexLiteral offset) || offset.isNull()) {
            throw new UserError(
                    "The frame offset "
                            + bound.getOffset()
                            + " is not a constant. Write one, such as 3.");
        }
        BigDecimal size = Objects.requireNonNull(offset.getValueAs(BigDecimal.class));
        BigDecimal amount = bound.isPreceding() ? size.negate() : size;
        SqlTypeFamily family = offset.getType().getSqlTypeName().getFamily();
        if (family == SqlTypeFamily.INTERVAL_DAY_TIME) {
            return new Bound(Measure.SECONDS, amount.movePointLeft(3));
        }
        return new Bound(
                family == SqlTypeFamily.INTERVAL_YEAR_MONTH ? Measure.MONTHS : Measure.NUMBER,
                amount);
    }
}
