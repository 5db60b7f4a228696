package dev.mullion.sql.function;

import dev.mullion.columnar.aggregate.Concatenation;
import dev.mullion.columnar.aggregate.Percentiles;
import dev.mullion.columnar.aggregate.TopValues;
import dev.mullion.columnar.aggregate.ValueList;
import dev.mullion.udf.aggregates.ListArray;
import dev.mullion.udf.functions.ValueType;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;

/** The aggregates that keep their values: lists, joined text and percentiles. */
record ListAggregates(Aggregates call, Calls calls) {
    private static final int MIN_COMPRESSION = 2048;
    private static final int MAX_COMPRESSION = 10_000;

    static void register(AggregateTable table) {
        table.add("group_concat", 1, FunctionTable.ANY, (call, all) -> of(call).concatenate(all));
        table.add("array_agg", 1, 1, (call, all) -> of(call).list(ValueList.Kind.ARRAY_AGG, all));
        table.add(
                "collect_list group_array",
                1,
                2,
                (call, all) -> of(call).list(ValueList.Kind.COLLECT_LIST, all));
        table.add(
                "collect_set group_uniq_array",
                1,
                2,
                (call, all) -> of(call).list(ValueList.Kind.COLLECT_SET, all));
        table.add("topn", 2, 3, (call, all) -> of(call).top(all));
        table.unary("median", (call, x) -> of(call).percentile(x, 0.5, Percentiles.EXACT));
        table.add(
                "percentile",
                2,
                2,
                (call, all) ->
                        of(call).percentile(
                                        all.get(0),
                                        of(call).fraction(all.get(1)),
                                        Percentiles.EXACT));
        table.add("percentile_approx", 2, 3, (call, all) -> of(call).approximate(all));
        table.add("percentile_array", 2, 2, (call, all) -> of(call).percentiles(all));
    }

    private static ListAggregates of(Aggregates call) {
        return new ListAggregates(call, call.calls());
    }

    /** The arguments are the text, the separator, DISTINCT as a boolean, and then the sort keys. */
    private RexNode concatenate(List<RexNode> arguments) {
        RelDataType string = calls.types.string();
        List<RexNode> keys = arguments.subList(3, arguments.size());
        return call.add(
                new Concatenation(arguments.get(2).isAlwaysTrue()),
                string,
                calls.toText(arguments.get(0)),
                calls.toText(arguments.get(1)),
                keys.size() == 1
                        ? keys.get(0)
                        : calls.flink(FlinkSqlOperatorTable.CONCAT_FUNCTION, string, keys));
    }

    private RexNode list(ValueList.Kind kind, List<RexNode> arguments) {
        RexNode value = call.typed(arguments.get(0));
        if (kind == ValueList.Kind.COLLECT_SET || call.distinct()) {
            ObjectRules.refuse(value.getType(), "compared");
        }
        int limit = arguments.size() > 1 ? size(arguments.get(1)) : Integer.MAX_VALUE;
        return array(call.add(new ValueList(kind, limit), packed(), value), value.getType());
    }

    /** Doris's third argument trades memory for accuracy, and the counts here are exact. */
    private RexNode top(List<RexNode> arguments) {
        return call.add(
                new TopValues(size(arguments.get(1))),
                calls.types.string(),
                calls.toText(arguments.get(0)));
    }

    private RexNode percentile(RexNode value, double fraction, int compression) {
        return call.onDoubles(
                new Percentiles(List.of(fraction), false, compression), List.of(value));
    }

    /** As in Doris, a compression that is out of range counts as the greatest. */
    private RexNode approximate(List<RexNode> arguments) {
        int asked = arguments.size() > 2 ? size(arguments.get(2)) : MAX_COMPRESSION;
        return percentile(
                arguments.get(0),
                fraction(arguments.get(1)),
                asked < MIN_COMPRESSION ? MAX_COMPRESSION : Math.min(asked, MAX_COMPRESSION));
    }

    private RexNode percentiles(List<RexNode> arguments) {
        List<Double> fractions = List.of();
        if (RexUtil.removeCast(arguments.get(1)) instanceof RexCall array
                && array.isA(SqlKind.ARRAY_VALUE_CONSTRUCTOR)) {
            fractions = array.getOperands().stream().map(this::fraction).toList();
        } else if (call.use() != Aggregates.Use.TYPING) {
            throw call.badSetting(arguments.get(1), "second argument", "array such as [0.5, 0.9]");
        }
        RexNode list =
                call.add(
                        new Percentiles(fractions, true, Percentiles.EXACT),
                        packed(),
                        call.asDouble(arguments.get(0)));
        return array(list, calls.types.of(SqlTypeName.DOUBLE));
    }

    private double fraction(RexNode argument) {
        return call.number(argument, "fraction", 0, 1);
    }

    private int size(RexNode argument) {
        return (int) call.number(argument, "size", 0, Integer.MAX_VALUE);
    }

    private RelDataType packed() {
        return calls.types.of(ValueType.BYTES.sqlType());
    }

    private RexNode array(RexNode list, RelDataType element) {
        return calls.function(
                "list_to_array",
                new ListArray(FlinkTypeFactory.toLogicalType(element)),
                calls.types.array(element),
                List.of(list));
    }
}
