package dev.mullion.sql.aggregate;

import dev.mullion.columnar.aggregate.Concatenation;
import dev.mullion.columnar.aggregate.OrderedList;
import dev.mullion.columnar.aggregate.Percentiles;
import dev.mullion.columnar.aggregate.TopValues;
import dev.mullion.columnar.aggregate.ValueList;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.FunctionTable;
import dev.mullion.sql.function.Kernels;
import dev.mullion.sql.function.ObjectRules;
import dev.mullion.udf.aggregates.ListArray;
import dev.mullion.udf.kernel.ValueType;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Util;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;

/** The aggregates that keep their values: lists, joined text and percentiles. */
public record ListAggregates(Aggregates call, Calls calls) {
    /** group_concat with a last argument by which DISTINCT tells the texts apart. */
    public static final String KEYED_CONCAT = "$keyed_concat";

    private static final int MIN_COMPRESSION = 2048;
    private static final int MAX_COMPRESSION = 10_000;

    static void register(AggregateTable table) {
        table.add("group_concat", 1, FunctionTable.ANY, (call, all) -> of(call).concatenate(all));
        table.add(
                KEYED_CONCAT,
                1,
                FunctionTable.ANY,
                (call, all) -> of(call).concatenate(Util.skipLast(all), Util.last(all)));
        addList(table, "array_agg", 1, ValueList.Kind.ARRAY_AGG);
        addList(table, "collect_list group_array", 2, ValueList.Kind.COLLECT_LIST);
        addList(table, "collect_set group_uniq_array", 2, ValueList.Kind.COLLECT_SET);
        table.unary(
                "json_arrayagg",
                (call, x) -> of(call).jsonArray(x, call.distinct(), call.calls().text("")));
        table.add(
                "$json_arrayagg",
                1,
                FunctionTable.ANY,
                (call, all) ->
                        of(call).jsonArray(
                                        all.get(0),
                                        all.get(2).isAlwaysTrue(),
                                        of(call).orderKey(all)));
        table.add(
                "json_objectagg", 2, 2, (call, all) -> of(call).jsonObject(all.get(0), all.get(1)));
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

    /**
     * With a $ before its name, a list takes ORDER BY. Its arguments then lie as group_concat's do.
     */
    private static void addList(
            AggregateTable table, String names, int mostArguments, ValueList.Kind kind) {
        table.add(names, 1, mostArguments, (call, all) -> of(call).list(kind, all));
        table.add(
                "$" + names.replace(" ", " $"),
                1,
                FunctionTable.ANY,
                (call, all) -> of(call).orderedList(kind, all));
    }

    private static ListAggregates of(Aggregates call) {
        return new ListAggregates(call, call.calls());
    }

    /** The arguments are the text, the separator, DISTINCT as a boolean, and then the sort keys. */
    private RexNode concatenate(List<RexNode> arguments) {
        return join(
                arguments.get(0),
                arguments.get(1),
                arguments.get(2).isAlwaysTrue(),
                orderKey(arguments));
    }

    private RexNode concatenate(List<RexNode> arguments, RexNode identity) {
        return arguments.get(2).isAlwaysTrue()
                ? call.add(
                        new Concatenation(true),
                        calls.types.string(),
                        calls.toText(arguments.get(0)),
                        calls.toText(arguments.get(1)),
                        calls.toText(identity),
                        orderKey(arguments))
                : concatenate(arguments);
    }

    private RexNode join(RexNode text, RexNode separator, boolean distinct, RexNode key) {
        return call.add(
                new Concatenation(distinct),
                calls.types.string(),
                calls.toText(text),
                calls.toText(separator),
                key);
    }

    private RexNode orderKey(List<RexNode> arguments) {
        List<RexNode> keys = arguments.subList(3, arguments.size());
        return keys.size() == 1
                ? keys.get(0)
                : calls.flink(FlinkSqlOperatorTable.CONCAT_FUNCTION, calls.types.string(), keys);
    }

    private RexNode jsonArray(RexNode value, boolean distinct, RexNode key) {
        return concat(
                calls.text("["),
                join(json(value), calls.text(","), distinct, key),
                calls.text("]"));
    }

    /** A NULL key goes to json_object for its error. */
    private RexNode jsonObject(RexNode key, RexNode value) {
        RexNode name = calls.toText(key);
        RexNode member =
                calls.choose(
                        calls.flink(SqlStdOperatorTable.IS_NULL, name),
                        calls.kernel("json_object", name, name),
                        concat(calls.kernel("to_json", name), calls.text(":"), json(value)));
        return concat(
                calls.text("{"),
                join(member, calls.text(","), call.distinct(), calls.text("")),
                calls.text("}"));
    }

    private RexNode json(RexNode value) {
        return FunctionTable.ALL.expand(
                calls, "ifnull", Kernels.asJson(calls, call.typed(value)), calls.text("null"));
    }

    private RexNode concat(RexNode... parts) {
        return FunctionTable.ALL.expand(calls, "concat", parts);
    }

    private RexNode orderedList(ValueList.Kind kind, List<RexNode> arguments) {
        RexNode value = call.typed(arguments.get(0));
        OrderedList list =
                new OrderedList(
                        new ValueList(kind, size(arguments.get(1))),
                        arguments.get(2).isAlwaysTrue());
        if (list.ignoresRepeats()) {
            ObjectRules.refuse(value.getType(), "compared");
        }
        return array(call.add(list, packed(), value, orderKey(arguments)), value.getType());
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
