package dev.mullion.sql.aggregate;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.aggregate.Aggregation;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Casts;
import dev.mullion.sql.function.Comparisons;
import dev.mullion.sql.function.Family;
import dev.mullion.sql.function.FunctionTable;
import dev.mullion.sql.function.ObjectRules;
import dev.mullion.sql.function.RexConstants;
import dev.mullion.sql.function.Types;
import dev.mullion.sql.parse.Names;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;

/** Expands one call of a dialect aggregate. The numeric ones and the counts are here. */
public record Aggregates(
        Calls calls, AggregateExpansion.Parts parts, String name, Use use, boolean distinct) {
    enum Use {
        /** Only the type of the result is wanted, and the arguments are stand-ins. */
        TYPING,
        GROUPS,
        /** A window or a stream, which has a result for each row. */
        EACH_ROW
    }

    public static final Map<String, AggregateTable.Entry> ALL = AggregateTable.build();

    static void register(AggregateTable table) {
        table.unary("sum", (call, x) -> call.total(AggregateKind.SUM, x));
        table.unary("avg", (call, x) -> call.total(AggregateKind.AVG, x));
        table.unary("min", (call, x) -> call.extreme(AggregateKind.MIN, x));
        table.unary("max", (call, x) -> call.extreme(AggregateKind.MAX, x));
        table.unary("any_value", (call, x) -> call.anyValue(call.typed(x)));
        table.add("min_by", 2, 2, (call, all) -> call.pickBy(AggregateKind.MIN_BY, all));
        table.add("max_by", 2, 2, (call, all) -> call.pickBy(AggregateKind.MAX_BY, all));
        table.unary("count_if", Aggregates::countIf);
        table.add("count", 1, FunctionTable.ANY, Aggregates::count);
        table.add(
                "multi_distinct_count",
                1,
                FunctionTable.ANY,
                (call, all) -> call.ofDistinct().count(all));
        table.unary(
                "multi_distinct_sum", (call, x) -> call.ofDistinct().total(AggregateKind.SUM, x));
        Map.of(
                        "stddev std stddev_pop",
                        AggregateKind.STDDEV_POP,
                        "stddev_samp",
                        AggregateKind.STDDEV_SAMP,
                        "variance var_pop variance_pop",
                        AggregateKind.VAR_POP,
                        "var_samp variance_samp",
                        AggregateKind.VAR_SAMP)
                .forEach(
                        (names, kind) ->
                                table.add(names, 1, 1, (call, all) -> call.onDoubles(kind, all)));
        Map.of(
                        "avg_weighted",
                        AggregateKind.AVG_WEIGHTED,
                        "corr",
                        AggregateKind.CORR,
                        "covar covar_pop",
                        AggregateKind.COVAR_POP,
                        "covar_samp",
                        AggregateKind.COVAR_SAMP)
                .forEach(
                        (names, kind) ->
                                table.add(names, 2, 2, (call, all) -> call.onDoubles(kind, all)));
        for (AggregateKind kind :
                List.of(AggregateKind.BIT_AND, AggregateKind.BIT_OR, AggregateKind.BIT_XOR)) {
            String name = Names.fold(kind.name());
            table.unary(
                    name + " group_" + name,
                    (call, x) -> call.pick(kind, call.calls.cast(x, SqlTypeName.BIGINT)));
        }
    }

    /** Adds an aggregation to the plan, and refers to its result. */
    RexNode add(Aggregation aggregation, RelDataType type, RexNode... arguments) {
        return parts.add(
                new OwnAggregate(aggregation, calls.types.nullable(type, true)),
                List.of(arguments),
                distinct && !aggregation.ignoresRepeats());
    }

    RexNode onDoubles(Aggregation aggregation, List<RexNode> arguments) {
        return add(
                aggregation,
                calls.types.of(SqlTypeName.DOUBLE),
                arguments.stream().map(this::asDouble).toArray(RexNode[]::new));
    }

    RexNode asDouble(RexNode value) {
        return calls.cast(new Casts(calls).toNumber(value), SqlTypeName.DOUBLE);
    }

    /** A bare NULL gets a type. */
    RexNode typed(RexNode value) {
        return Family.of(value) == Family.NULL ? new Casts(calls).toNumber(value) : value;
    }

    RexNode orElse(RexNode result, RexNode overNoRows) {
        return calls.choose(calls.flink(SqlStdOperatorTable.IS_NULL, result), overNoRows, result);
    }

    /** A setting that must be a constant within these bounds. */
    double number(RexNode argument, String role, double least, double most) {
        if (use == Use.TYPING) {
            return least;
        }
        return RexConstants.number(reduced(asDouble(argument)))
                .map(BigDecimal::doubleValue)
                .filter(value -> value >= least && value <= most)
                .orElseThrow(
                        () ->
                                badSetting(
                                        argument,
                                        role,
                                        "from " + plain(least) + " to " + plain(most)));
    }

    /** A setting that must be constant text. */
    String text(RexNode argument, String role, String example) {
        return use == Use.TYPING
                ? example
                : RexConstants.text(argument)
                        .orElseThrow(() -> badSetting(argument, role, "such as '" + example + "'"));
    }

    UserError badSetting(RexNode argument, String role, String wanted) {
        String given =
                RexConstants.number(argument)
                        .map(BigDecimal::toPlainString)
                        .or(() -> RexConstants.text(argument).map(text -> "'" + text + "'"))
                        .map(text -> ", not " + text)
                        .orElse("");
        return new UserError(
                "The " + role + " of " + name + "() must be a constant " + wanted + given + ".");
    }

    private RexNode reduced(RexNode value) {
        if (value instanceof RexLiteral || !RexUtil.isConstant(value)) {
            return value;
        }
        List<RexNode> reduced = new ArrayList<>();
        requireNonNull(calls.cluster().getPlanner().getExecutor())
                .reduce(calls.builder, List.of(value), reduced);
        return RexUtil.removeCast(reduced.get(0));
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    private Aggregates ofDistinct() {
        return new Aggregates(calls, parts, name, use, true);
    }

    private RexNode total(AggregateKind kind, RexNode value) {
        RexNode number = new Casts(calls).toNumber(value);
        return add(kind, totalType(calls.builder.getTypeFactory(), kind, number.getType()), number);
    }

    /** The type of a SUM or an AVG, which widen as in Doris. */
    static RelDataType totalType(
            RelDataTypeFactory factory, AggregateKind kind, RelDataType input) {
        boolean average = kind == AggregateKind.AVG;
        RelDataType type =
                Family.of(input) == Family.DECIMAL
                        ? factory.createSqlType(
                                SqlTypeName.DECIMAL,
                                Types.MAX_DIGITS,
                                Math.max(
                                        input.getScale(),
                                        average ? AggregateKind.MIN_AVERAGE_SCALE : 0))
                        : factory.createSqlType(
                                average || Family.of(input) == Family.FLOATING
                                        ? SqlTypeName.DOUBLE
                                        : SqlTypeName.BIGINT);
        return factory.createTypeWithNullability(type, true);
    }

    private RexNode extreme(AggregateKind kind, RexNode value) {
        ObjectRules.refuse(value.getType(), "compared");
        if (Family.of(value) == Family.OTHER) {
            return pickBy(
                    kind == AggregateKind.MIN ? AggregateKind.MIN_BY : AggregateKind.MAX_BY,
                    List.of(value, value));
        }
        return pick(kind, typed(value));
    }

    /** The least, so that every plan gives the same one. Any type has an order of its bytes. */
    private RexNode anyValue(RexNode value) {
        return hasOrder(value)
                ? pick(AggregateKind.MIN, value)
                : pickBy(AggregateKind.MIN_BY, List.of(value, calls.integer(0)));
    }

    private static boolean hasOrder(RexNode value) {
        return Family.of(value) != Family.OTHER && Family.of(value) != Family.OBJECT;
    }

    private RexNode pick(AggregateKind kind, RexNode value) {
        return add(kind, value.getType(), value);
    }

    private RexNode pickBy(AggregateKind kind, List<RexNode> arguments) {
        RexNode value = typed(arguments.get(0));
        RexNode key = typed(arguments.get(1));
        return add(
                kind,
                value.getType(),
                value,
                hasOrder(key) ? key : new Comparisons(calls).sortableBytes(key));
    }

    private RexNode countIf(RexNode value) {
        RexNode condition = calls.cast(value, SqlTypeName.BOOLEAN);
        return count(
                List.of(
                        calls.choose(
                                condition, condition, calls.constant(null, condition.getType()))));
    }

    /** Rows with any NULL do not count. */
    private RexNode count(List<RexNode> arguments) {
        List<RexNode> typed = arguments.stream().map(this::typed).toList();
        if (typed.size() == 1 && distinct && Family.of(typed.get(0)) == Family.OBJECT) {
            return SetAggregates.distinctMembers(this, typed.get(0));
        }
        List<RexNode> counted = typed;
        if (distinct) {
            typed.forEach(value -> ObjectRules.refuse(value.getType(), "compared"));
        }
        if (typed.size() > 1) {
            RexNode row = calls.builder.makeCall(SqlStdOperatorTable.ROW, typed);
            RexNode complete =
                    RexUtil.composeConjunction(
                            calls.builder,
                            typed.stream()
                                    .map(
                                            value ->
                                                    calls.flink(
                                                            SqlStdOperatorTable.IS_NOT_NULL, value))
                                    .toList());
            counted = List.of(calls.choose(complete, row, calls.constant(null, row.getType())));
        }
        return parts.add(SqlStdOperatorTable.COUNT, counted, distinct);
    }
}
