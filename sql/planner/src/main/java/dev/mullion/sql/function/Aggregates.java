package dev.mullion.sql.function;

import dev.mullion.columnar.UserError;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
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
        table.put("sum", new Entry(1, (aggregates, all) -> aggregates.sum(aggregates.number(all))));
        table.put(
                "avg",
                new Entry(1, (aggregates, all) -> aggregates.average(aggregates.number(all))));
        table.put("count", new Entry(FunctionTable.ANY, Aggregates::count));
        table.put("group_concat", new Entry(2, Aggregates::concatenate));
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
                                Arrays.stream(names.split(" "))
                                        .forEach(
                                                name ->
                                                        table.put(
                                                                name,
                                                                new Entry(
                                                                        1,
                                                                        (aggregates, all) ->
                                                                                aggregates.parts
                                                                                        .add(
                                                                                                function,
                                                                                                List
                                                                                                        .of(
                                                                                                                aggregates
                                                                                                                        .asDouble(
                                                                                                                                aggregates
                                                                                                                                        .number(
                                                                                                                                                all))))))));
        table.put(
                "min",
                new Entry(
                        1,
                        (aggregates, all) ->
                                aggregates.extreme(SqlStdOperatorTable.MIN, all.get(0))));
        table.put(
                "max",
                new Entry(
                        1,
                        (aggregates, all) ->
                                aggregates.extreme(SqlStdOperatorTable.MAX, all.get(0))));
        table.put("any_value", table.get("min"));
        return Map.copyOf(table);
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
        RexNode known =
                Family.of(sum) == Family.INTEGER
                        ? asDouble(sum)
                        : calls.choose(
                                calls.flink(SqlStdOperatorTable.IS_NULL, sum),
                                calls.constant(0.0, real),
                                asDouble(sum));
        RexNode error =
                calls.flink(
                        SqlStdOperatorTable.ABS,
                        calls.flink(SqlStdOperatorTable.MINUS, known, estimate));
        RexNode failure =
                calls.kernel(
                        "sum_overflow",
                        sum.getType(),
                        estimate,
                        calls.text(Types.name(sum.getType())));
        return calls.choose(
                calls.flink(
                        SqlStdOperatorTable.GREATER_THAN, error, calls.constant(tolerance, real)),
                failure,
                sum);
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

    /** A NULL separator gives NULL. */
    private RexNode concatenate(List<RexNode> arguments) {
        List<RexNode> texts =
                arguments.stream().map(value -> calls.cast(value, calls.types.string())).toList();
        RexNode joined =
                calls.cast(parts.add(FlinkSqlOperatorTable.LISTAGG, texts), calls.types.string());
        if (texts.size() == 1 || !texts.get(1).getType().isNullable()) {
            return joined;
        }
        RexNode noSeparator =
                calls.flink(
                        SqlStdOperatorTable.EQUALS,
                        parts.add(SqlStdOperatorTable.COUNT, texts.subList(1, 2)),
                        calls.integer(0));
        return calls.choose(noSeparator, calls.constant(null, joined.getType()), joined);
    }

    private RexNode extreme(SqlAggFunction function, RexNode value) {
        if (Family.of(value) == Family.OTHER || Family.of(value) == Family.BINARY) {
            throw new UserError(
                    function.getName()
                            + " cannot take "
                            + Types.name(value.getType())
                            + ". CAST it to STRING.");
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

    private RexNode number(List<RexNode> arguments) {
        return new Casts(calls).toNumber(arguments.get(0));
    }

    private RexNode asDouble(RexNode number) {
        return calls.cast(number, SqlTypeName.DOUBLE);
    }
}
