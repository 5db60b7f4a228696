package dev.mullion.sql.function;

import dev.mullion.columnar.UserError;
import dev.mullion.udf.functions.BitAggregate;
import dev.mullion.udf.functions.GroupConcat;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;

/** Doris's aggregates, written with those that Flink's hash aggregation can run. */
record Aggregates(Calls calls, Parts parts, boolean distinct) {
    /** Adds one of Flink's aggregates to the plan, and refers to its result. */
    interface Parts {
        RexNode add(SqlAggFunction function, List<RexNode> arguments);
    }

    record Entry(int mostArguments, BiFunction<Aggregates, List<RexNode>, RexNode> expansion) {}

    static final Map<String, Entry> ALL = table();

    /** No table has 10^12 rows, so a sum of values with this many digits stays within 38. */
    private static final int SAFE_DIGITS = 26;

    private static Map<String, Entry> table() {
        Map<String, Entry> table = new HashMap<>();
        unary(table, "sum", (aggregates, x) -> aggregates.sum(aggregates.number(x)));
        unary(table, "avg", (aggregates, x) -> aggregates.average(aggregates.number(x)));
        unary(
                table,
                "min any_value",
                (aggregates, x) -> aggregates.extreme(SqlStdOperatorTable.MIN, x));
        unary(table, "max", (aggregates, x) -> aggregates.extreme(SqlStdOperatorTable.MAX, x));
        unary(table, "median", Aggregates::median);
        unary(table, "count_if", Aggregates::countIf);
        table.put("count", new Entry(FunctionTable.ANY, Aggregates::count));
        table.put("group_concat", new Entry(FunctionTable.ANY, Aggregates::concatenate));
        Map.of(
                        "stddev std stddev_pop",
                        SqlStdOperatorTable.STDDEV_POP,
                        "stddev_samp",
                        SqlStdOperatorTable.STDDEV_SAMP,
                        "variance var_pop variance_pop",
                        SqlStdOperatorTable.VAR_POP,
                        "var_samp variance_samp",
                        SqlStdOperatorTable.VAR_SAMP)
                .forEach(
                        (names, function) ->
                                unary(
                                        table,
                                        names,
                                        (aggregates, x) -> aggregates.onDouble(function, x)));
        for (BitAggregate.Operation operation : BitAggregate.Operation.values()) {
            String name = "bit_" + operation.name().toLowerCase(Locale.ROOT);
            unary(
                    table,
                    name + " group_" + name,
                    (aggregates, x) -> aggregates.bits(name, operation, x));
        }
        return Map.copyOf(table);
    }

    /** {@code names} are synonyms, separated by spaces. */
    private static void unary(
            Map<String, Entry> table,
            String names,
            BiFunction<Aggregates, RexNode, RexNode> expansion) {
        for (String name : names.split(" ", -1)) {
            table.put(
                    name,
                    new Entry(1, (aggregates, all) -> expansion.apply(aggregates, all.get(0))));
        }
    }

    private RexNode onDouble(SqlAggFunction function, RexNode value) {
        return parts.add(function, List.of(asDouble(number(value))));
    }

    private RexNode median(RexNode value) {
        RexNode number = asDouble(number(value));
        return parts.add(
                calls.aggregate("percentile", BuiltInFunctionDefinitions.PERCENTILE),
                List.of(number, calls.constant(0.5, number.getType())));
    }

    private RexNode countIf(RexNode value) {
        RexNode condition = calls.cast(value, SqlTypeName.BOOLEAN);
        return count(
                List.of(
                        calls.choose(
                                condition, condition, calls.constant(null, condition.getType()))));
    }

    private RexNode bits(String name, BitAggregate.Operation operation, RexNode value) {
        return parts.add(
                calls.aggregate(name, new BitAggregate(operation)),
                List.of(calls.cast(value, SqlTypeName.BIGINT)));
    }

    private RexNode sum(RexNode number) {
        RelDataType type = number.getType();
        if (Family.of(number) == Family.FLOATING) {
            return plainSum(asDouble(number));
        }
        if (Family.of(number) == Family.DECIMAL) {
            RexNode sum = plainSum(number);
            return Types.digits(type) <= SAFE_DIGITS
                    ? sum
                    : guarded(sum, number, Math.pow(10, Types.wholeDigits(sum.getType())) / 2);
        }
        if (distinct && Types.bits(type) == Long.SIZE) {
            return calls.kernel(
                    "whole_part",
                    plainSum(calls.cast(number, calls.types.decimal(Types.digits(type), 0))));
        }
        RexNode sum = plainSum(calls.cast(number, SqlTypeName.BIGINT));
        return distinct || Types.bits(type) < Integer.SIZE ? sum : guarded(sum, number, 0x1p62);
    }

    /**
     * Flink's sum wraps, or starts again from NULL, when it overflows. Either way it then lies far
     * from the same sum in DOUBLE, which costs much less than checking each addition.
     */
    private RexNode guarded(RexNode sum, RexNode number, double tolerance) {
        RexNode estimate = plainSum(asDouble(number));
        RelDataType real = estimate.getType();

        RexNode error =
                calls.flink(
                        SqlStdOperatorTable.ABS,
                        calls.flink(SqlStdOperatorTable.MINUS, asDouble(sum), estimate));
        RexNode failure =
                calls.kernel(
                        "sum_overflow",
                        sum.getType(),
                        estimate,
                        calls.text(Types.name(sum.getType())));
        // With no values the estimate is NULL too, and so is the failure.
        RexNode lost =
                calls.flink(
                        SqlStdOperatorTable.OR,
                        calls.flink(SqlStdOperatorTable.IS_NULL, sum),
                        calls.flink(
                                SqlStdOperatorTable.GREATER_THAN,
                                error,
                                calls.constant(tolerance, real)));
        return calls.choose(lost, failure, sum);
    }

    private RexNode average(RexNode number) {
        RexNode count = parts.add(SqlStdOperatorTable.COUNT, List.of(number));
        if (Family.of(number) == Family.DECIMAL) {
            int scale = Math.max(number.getType().getScale(), Arithmetic.QUOTIENT_DIGITS);
            return calls.kernel(
                    "decimal_divide",
                    calls.types.decimal(Types.MAX_DIGITS, scale),
                    sum(number),
                    count,
                    calls.integer(scale));
        }
        // A DOUBLE sum is exact up to 2^53, and beyond that as exact as the result can be.
        RexNode sum =
                distinct && Family.of(number) == Family.INTEGER
                        ? plainSum(
                                calls.cast(
                                        number,
                                        calls.types.decimal(Types.digits(number.getType()), 0)))
                        : plainSum(asDouble(number));
        return calls.flink(SqlStdOperatorTable.DIVIDE, asDouble(sum), asDouble(count));
    }

    /** Rows with any NULL do not count. */
    private RexNode count(List<RexNode> arguments) {
        List<RexNode> typed = arguments.stream().map(this::typed).toList();
        if (typed.size() == 1) {
            return parts.add(SqlStdOperatorTable.COUNT, typed);
        }
        RexNode row = calls.builder.makeCall(SqlStdOperatorTable.ROW, typed);
        RexNode complete =
                RexUtil.composeConjunction(
                        calls.builder,
                        typed.stream()
                                .map(value -> calls.flink(SqlStdOperatorTable.IS_NOT_NULL, value))
                                .toList());
        return parts.add(
                SqlStdOperatorTable.COUNT,
                List.of(calls.choose(complete, row, calls.constant(null, row.getType()))));
    }

    /** The arguments are the text, the separator, DISTINCT as a boolean, and then the sort keys. */
    private RexNode concatenate(List<RexNode> arguments) {
        RelDataType string = calls.types.string();
        return parts.add(
                calls.aggregate("group_concat", new GroupConcat()),
                List.of(
                        calls.cast(arguments.get(0), string),
                        calls.cast(arguments.get(1), string),
                        calls.flink(
                                FlinkSqlOperatorTable.CONCAT_FUNCTION,
                                string,
                                arguments.subList(3, arguments.size())),
                        arguments.get(2)));
    }

    private RexNode extreme(SqlAggFunction function, RexNode value) {
        if (Family.of(value) == Family.OTHER || Family.of(value) == Family.BINARY) {
            throw new UserError(
                    function.getName()
                            + " cannot take "
                            + Types.name(value.getType())
                            + ". CAST it to STRING.");
        }
        if (Family.of(value) == Family.FLOATING) {
            RexNode key = parts.add(function, List.of(calls.kernel("float_key", value)));
            RexNode extreme = calls.kernel("float_of_key", key);
            return Plans.declared(
                    calls.builder, extreme, calls.types.nullable(value.getType(), true));
        }
        return parts.add(
                function,
                List.of(
                        Family.of(value) == Family.STRING
                                ? calls.kernel("undecoded", value)
                                : typed(value)));
    }

    private RexNode typed(RexNode value) {
        return Family.of(value) == Family.NULL ? new Casts(calls).toNumber(value) : value;
    }

    private RexNode plainSum(RexNode number) {
        return parts.add(SqlStdOperatorTable.SUM, List.of(number));
    }

    private RexNode number(RexNode value) {
        return new Casts(calls).toNumber(value);
    }

    private RexNode asDouble(RexNode number) {
        return calls.cast(number, SqlTypeName.DOUBLE);
    }
}
