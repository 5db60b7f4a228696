package dev.mullion.sql.function;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.NumberText;
import dev.mullion.udf.kernel.ValueType;
import dev.mullion.udf.rows.SortableBytes;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.types.logical.LogicalType;

/** Comparisons of values of any two types, and of rows. */
public record Comparisons(Calls calls) {
    private static final Set<SqlKind> ORDERINGS =
            Set.of(
                    SqlKind.LESS_THAN,
                    SqlKind.LESS_THAN_OR_EQUAL,
                    SqlKind.GREATER_THAN,
                    SqlKind.GREATER_THAN_OR_EQUAL);

    record Sides(RexNode left, RexNode right) {}

    static void register(FunctionTable table) {
        for (SqlOperator operator :
                List.of(
                        SqlStdOperatorTable.EQUALS,
                        SqlStdOperatorTable.NOT_EQUALS,
                        SqlStdOperatorTable.LESS_THAN,
                        SqlStdOperatorTable.LESS_THAN_OR_EQUAL,
                        SqlStdOperatorTable.GREATER_THAN,
                        SqlStdOperatorTable.GREATER_THAN_OR_EQUAL)) {
            table.binary(
                    operator.getName(),
                    (calls, left, right) -> new Comparisons(calls).compare(operator, left, right));
        }
        table.binary(
                "<=>",
                (calls, left, right) ->
                        new Comparisons(calls)
                                .compare(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, left, right));
        table.add(
                "$between",
                3,
                3,
                (calls, all) -> new Comparisons(calls).between(all.get(0), all.get(1), all.get(2)));
        table.add(
                "$in",
                2,
                FunctionTable.ANY,
                (calls, all) -> InLists.expand(calls, all.get(0), all.subList(1, all.size())));
        table.unary("$condition", (calls, value) -> calls.cast(value, SqlTypeName.BOOLEAN));
        table.add(
                "$sort_key",
                3,
                3,
                (calls, all) -> new Comparisons(calls).sortKey(all.get(0), all.get(1), all.get(2)));
        table.unary("isnull", (calls, value) -> new Comparisons(calls).isNull(value));
    }

    public RexNode compare(SqlOperator operator, RexNode left, RexNode right) {
        if (left.isA(SqlKind.ROW) && right.isA(SqlKind.ROW)) {
            return compareRows(
                    operator, ((RexCall) left).getOperands(), ((RexCall) right).getOperands());
        }
        return CollationMarks.test(
                calls,
                operator.getName(),
                "",
                List.of(left, right),
                (both, key) ->
                        compareValues(operator, key.apply(both.get(0)), key.apply(both.get(1))));
    }

    private RexNode compareValues(SqlOperator operator, RexNode left, RexNode right) {
        Sides sides = align(left, right);
        if (RexUtil.isNull(sides.left()) || RexUtil.isNull(sides.right())) {
            return operator.getKind() == SqlKind.IS_NOT_DISTINCT_FROM
                    ? and(isNull(sides.left()), isNull(sides.right()))
                    : calls.constant(null, calls.types.of(SqlTypeName.BOOLEAN));
        }
        if (operator.getKind().belongsTo(ORDERINGS)
                && SqlTypeUtil.isArray(sides.left().getType())) {
            return calls.flink(
                    operator,
                    calls.kernel("compare_arrays", sides.left(), sides.right()),
                    calls.integer(0));
        }
        if (operator.getKind().belongsTo(ORDERINGS)
                && mayNeedCodePoints(sides.left())
                && mayNeedCodePoints(sides.right())) {
            return calls.flink(
                    operator,
                    calls.kernel("compare_text", sides.left(), sides.right()),
                    calls.integer(0));
        }
        // Such an equality may become the key of a join.
        if (operator.getKind() == SqlKind.EQUALS
                && Family.of(left) == Family.FLOATING
                && Family.of(right) == Family.FLOATING
                && !(sides.left() instanceof RexLiteral)
                && !(sides.right() instanceof RexLiteral)) {
            return calls.flink(
                    operator,
                    calls.kernel("float_key", sides.left()),
                    calls.kernel("float_key", sides.right()));
        }
        return calls.flink(operator, sides.left(), sides.right());
    }

    /** Against a constant with no surrogate or higher unit, UTF-16 order is code point order. */
    private static boolean mayNeedCodePoints(RexNode value) {
        return Family.of(value) == Family.STRING
                && RexConstants.text(value)
                        .map(text -> text.chars().anyMatch(unit -> unit >= Character.MIN_SURROGATE))
                        .orElse(true);
    }

    private RexNode sortKey(RexNode value, RexNode descending, RexNode nullsFirst) {
        RexNode bytes = sortableBytes(value);
        return calls.choose(
                isNull(value),
                calls.text(nullsFirst.isAlwaysTrue() ? "!" : "~"),
                calls.kernel("sort_key", bytes, descending));
    }

    /** Bytes that sort as the value does. */
    public RexNode sortableBytes(RexNode value) {
        ObjectRules.refuse(value.getType(), "sorted");
        LogicalType type = FlinkTypeFactory.toLogicalType(value.getType());
        if (!SortableBytes.supports(type)) {
            throw new UserError(
                    "Cannot compare values of type "
                            + type
                            + ". Use a part of the value, or CAST it to a string.");
        }
        return calls.function(
                "sortable",
                new SortableBytes(type),
                calls.types.of(ValueType.BYTES.sqlType()),
                List.of(value));
    }

    RexNode isNull(RexNode value) {
        return value instanceof RexLiteral literal
                ? calls.builder.makeLiteral(literal.isNull())
                : calls.flink(SqlStdOperatorTable.IS_NULL, value);
    }

    private RexNode between(RexNode value, RexNode lower, RexNode upper) {
        return and(
                compare(SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, value, lower),
                compare(SqlStdOperatorTable.LESS_THAN_OR_EQUAL, value, upper));
    }

    public RexNode compareRows(SqlOperator operator, List<RexNode> left, List<RexNode> right) {
        if (left.size() != right.size()) {
            throw new UserError(
                    "A row of "
                            + left.size()
                            + " values cannot be compared with a row of "
                            + right.size()
                            + ".");
        }
        int last = left.size() - 1;
        RexNode rest = compare(operator, left.get(last), right.get(last));
        for (int i = last - 1; i >= 0; i--) {
            RexNode first = compare(operator, left.get(i), right.get(i));
            rest =
                    switch (operator.getKind()) {
                        case EQUALS, IS_NOT_DISTINCT_FROM -> and(first, rest);
                        case NOT_EQUALS -> or(first, rest);
                        case LESS_THAN, GREATER_THAN ->
                                or(
                                        first,
                                        and(
                                                compare(
                                                        SqlStdOperatorTable.EQUALS,
                                                        left.get(i),
                                                        right.get(i)),
                                                rest));
                        default ->
                                and(
                                        first,
                                        or(
                                                compare(
                                                        SqlStdOperatorTable.NOT_EQUALS,
                                                        left.get(i),
                                                        right.get(i)),
                                                rest));
                    };
        }
        return rest;
    }

    Sides align(RexNode left, RexNode right) {
        RexNode a = numberIfNeeded(left, right);
        RexNode b = numberIfNeeded(right, left);
        if (Family.of(a) == Family.STRING && Family.of(b) == Family.STRING) {
            return new Sides(
                    a instanceof RexLiteral ? calls.cast(a, calls.types.string()) : a,
                    b instanceof RexLiteral ? calls.cast(b, calls.types.string()) : b);
        }
        RelDataType type =
                calls.types
                        .compared(a.getType(), b.getType())
                        .orElseThrow(
                                () ->
                                        new UserError(
                                                Types.name(left.getType())
                                                        + " cannot be compared with "
                                                        + Types.name(right.getType())
                                                        + ". CAST one of them."));
        RexNode wideA = calls.cast(a, type);
        RexNode wideB = calls.cast(b, type);
        return narrowed(wideB, a)
                .map(constant -> new Sides(a, constant))
                .or(() -> narrowed(wideA, b).map(constant -> new Sides(constant, b)))
                .orElse(new Sides(wideA, wideB));
    }

    /** A quoted number that meets an exact number is read exactly, as if it had no quotes. */
    private RexNode numberIfNeeded(RexNode value, RexNode other) {
        if (Family.of(other) != Family.INTEGER && Family.of(other) != Family.DECIMAL) {
            return value;
        }
        return RexConstants.text(value)
                .map(text -> text.getBytes(StandardCharsets.UTF_8))
                .map(text -> NumberText.parseDecimal(text, 0, text.length))
                .filter(
                        number ->
                                number.scale() >= 0
                                        && Math.max(number.precision(), number.scale())
                                                <= Types.MAX_DIGITS)
                .<RexNode>map(calls.builder::makeExactLiteral)
                .orElse(value);
    }

    /**
     * The constant in the column's own type, if it fits exactly; a bare column can be pushed down.
     */
    private Optional<RexNode> narrowed(RexNode constant, RexNode column) {
        // A string or a date that is compared as a number does not keep its order.
        boolean sameOrder =
                Family.of(constant).isNumeric()
                        ? Family.of(column).isNumeric()
                        : (Family.of(constant).hasDate() && Family.of(column).hasDate())
                                || Family.of(column) == Family.TIME;
        if (!(constant instanceof RexLiteral) || column instanceof RexLiteral || !sameOrder) {
            return Optional.empty();
        }
        RexNode narrow = calls.cast(constant, column.getType());
        return narrow instanceof RexLiteral
                        && calls.cast(narrow, constant.getType()).equals(constant)
                ? Optional.of(narrow)
                : Optional.empty();
    }

    private RexNode and(RexNode left, RexNode right) {
        return RexUtil.composeConjunction(calls.builder, List.of(left, right));
    }

    private RexNode or(RexNode left, RexNode right) {
        return RexUtil.composeDisjunction(calls.builder, List.of(left, right));
    }
}
