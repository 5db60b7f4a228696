package dev.mullion.sql.function;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;

/** The arithmetic operators: results widen, overflow is an error, and a zero divisor gives NULL. */
public record Arithmetic(Calls calls) {
    /** The fraction digits that a quotient has beyond its dividend's. */
    public static final int QUOTIENT_DIGITS = 4;

    private enum Operation {
        ADD(SqlStdOperatorTable.PLUS),
        SUBTRACT(SqlStdOperatorTable.MINUS),
        MULTIPLY(SqlStdOperatorTable.MULTIPLY);

        @SuppressWarnings("ImmutableEnumChecker") // Calcite's operators are shared constants.
        final SqlOperator flink;

        Operation(SqlOperator flink) {
            this.flink = flink;
        }

        String kernel() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private interface OnNumbers {
        RexNode apply(Arithmetic arithmetic, RexNode left, RexNode right);
    }

    static void register(FunctionTable table) {
        for (Operation operation : Operation.values()) {
            binary(
                    table,
                    operation.flink.getName(),
                    (arithmetic, left, right) -> arithmetic.widening(operation, left, right));
        }
        binary(table, "/", Arithmetic::divide);
        binary(table, "div", Arithmetic::quotient);
        binary(table, "mod", Arithmetic::remainder);
        binary(
                table,
                "pmod",
                (arithmetic, left, right) ->
                        arithmetic.remainder(
                                arithmetic.widening(
                                        Operation.ADD, arithmetic.remainder(left, right), right),
                                right));
        table.unary(
                "negative",
                (calls, value) -> new Arithmetic(calls).negate(new Casts(calls).toNumber(value)));
        table.unary(
                "abs",
                (calls, value) -> new Arithmetic(calls).abs(new Casts(calls).toNumber(value)));
        Map.of(
                        "round",
                        RoundingMode.HALF_UP,
                        "round_bankers",
                        RoundingMode.HALF_EVEN,
                        "truncate",
                        RoundingMode.DOWN,
                        "floor",
                        RoundingMode.FLOOR,
                        "ceil ceiling",
                        RoundingMode.CEILING)
                .forEach(
                        (names, mode) ->
                                table.add(
                                        names,
                                        1,
                                        2,
                                        (calls, all) ->
                                                new Arithmetic(calls)
                                                        .round(
                                                                new Casts(calls)
                                                                        .toNumber(all.get(0)),
                                                                all.size() == 1
                                                                        ? calls.integer(0)
                                                                        : all.get(1),
                                                                mode)));
    }

    private static void binary(FunctionTable table, String name, OnNumbers operator) {
        table.binary(
                name,
                (calls, left, right) ->
                        operator.apply(
                                new Arithmetic(calls),
                                new Casts(calls).toNumber(left),
                                new Casts(calls).toNumber(right)));
    }

    RexNode negate(RexNode number) {
        return Family.of(number) == Family.INTEGER
                ? widening(Operation.SUBTRACT, calls.constant(0, number.getType()), number)
                : calls.flink(SqlStdOperatorTable.UNARY_MINUS, number.getType(), List.of(number));
    }

    private RexNode widening(Operation operation, RexNode left, RexNode right) {
        if (either(Family.FLOATING, left, right)) {
            return flink(operation.flink, calls.types.of(SqlTypeName.DOUBLE), left, right);
        }
        if (either(Family.DECIMAL, left, right)) {
            return decimal(operation, asDecimal(left), asDecimal(right));
        }
        int bits = Math.max(Types.bits(left.getType()), Types.bits(right.getType()));
        RelDataType type = calls.types.integer(2 * bits);
        if (bits < Long.SIZE && left instanceof RexLiteral && right instanceof RexLiteral) {
            return calls.cast(calls.kernel(operation.kernel(), left, right), type);
        }
        return bits == Long.SIZE
                ? calls.kernel(operation.kernel(), left, right)
                : flink(operation.flink, type, left, right);
    }

    private RexNode decimal(Operation operation, RexNode left, RexNode right) {
        RelDataType a = left.getType();
        RelDataType b = right.getType();
        boolean product = operation == Operation.MULTIPLY;
        int scale = product ? a.getScale() + b.getScale() : Math.max(a.getScale(), b.getScale());
        int whole =
                product
                        ? Types.wholeDigits(a) + Types.wholeDigits(b)
                        : Math.max(Types.wholeDigits(a), Types.wholeDigits(b)) + 1;
        if (whole + scale < Types.MAX_DIGITS) {
            return calls.flink(
                    operation.flink,
                    calls.types.decimal(whole + scale, scale),
                    List.of(left, right));
        }
        return calls.kernel(
                "decimal_" + operation.kernel(),
                calls.types.decimal(whole + scale, product ? cappedScale(whole, scale) : scale),
                left,
                right);
    }

    private RexNode divide(RexNode left, RexNode right) {
        if (either(Family.FLOATING, left, right) || !either(Family.DECIMAL, left, right)) {
            return isPositiveConstant(right)
                    ? flink(
                            SqlStdOperatorTable.DIVIDE,
                            calls.types.of(SqlTypeName.DOUBLE),
                            left,
                            right)
                    : calls.kernel("divide", left, right);
        }
        int whole = Types.wholeDigits(left.getType()) + Types.scale(right.getType());
        int scale = cappedScale(whole, Types.scale(left.getType()) + QUOTIENT_DIGITS);
        return calls.kernel(
                "decimal_divide",
                calls.types.decimal(whole + scale, scale),
                left,
                right,
                calls.integer(scale));
    }

    /**
     * Long products and quotients give up fraction digits beyond 18 to keep room for whole ones.
     */
    private static int cappedScale(int whole, int scale) {
        return Math.min(scale, Math.max(Types.MAX_DIGITS - whole, 18));
    }

    private RexNode quotient(RexNode left, RexNode right) {
        if (either(Family.FLOATING, left, right) || either(Family.DECIMAL, left, right)) {
            return calls.kernel("decimal_quotient", exact(left), exact(right));
        }
        return isPositiveConstant(right)
                ? flink(SqlStdOperatorTable.DIVIDE, calls.types.of(SqlTypeName.BIGINT), left, right)
                : calls.kernel("quotient", left, right);
    }

    /** Flink's optimizer breaks down on a constant quotient whose divisor is not a literal. */
    private static boolean isPositiveConstant(RexNode divisor) {
        return RexConstants.number(divisor).filter(number -> number.signum() > 0).isPresent();
    }

    private RexNode exact(RexNode number) {
        return Family.of(number) == Family.FLOATING
                ? new Casts(calls).strict(number, calls.types.decimal(Types.MAX_DIGITS, 18))
                : number;
    }

    private RexNode remainder(RexNode left, RexNode right) {
        RelDataType type = calls.types.common(left.getType(), right.getType()).orElseThrow();
        return Family.of(type) == Family.DECIMAL
                ? calls.kernel("decimal_mod", type, left, right)
                : flink(SqlStdOperatorTable.MOD, type, left, nullIfZero(right));
    }

    private RexNode abs(RexNode number) {
        RelDataType type = number.getType();
        if (Family.of(number) == Family.INTEGER) {
            if (Types.bits(type) == Long.SIZE) {
                return calls.kernel("checked_abs", number);
            }
            type = calls.types.integer(2 * Types.bits(type));
        }
        return calls.flink(SqlStdOperatorTable.ABS, type, List.of(calls.cast(number, type)));
    }

    private RexNode round(RexNode number, RexNode digits, RoundingMode mode) {
        RelDataType type = number.getType();
        Optional<Integer> fixed =
                RexConstants.number(digits).map(BigDecimal::doubleValue).map(Double::intValue);
        RexNode rounding = calls.text(mode.name());
        if (Family.of(number) == Family.FLOATING) {
            return calls.kernel("round_double", number, digits, rounding);
        }
        if (Family.of(number) == Family.INTEGER && fixed.orElse(-1) >= 0) {
            return number;
        }
        int scale = Math.max(0, Math.min(Types.scale(type), fixed.orElse(Types.MAX_DIGITS)));
        RexNode rounded =
                calls.kernel(
                        "round_decimal",
                        calls.types.decimal(Types.wholeDigits(type) + 1 + scale, scale),
                        number,
                        digits,
                        rounding);
        return Family.of(number) == Family.INTEGER ? calls.kernel("whole_part", rounded) : rounded;
    }

    private RexNode nullIfZero(RexNode divisor) {
        RexNode none = calls.constant(null, divisor.getType());
        return RexConstants.number(divisor)
                .map(number -> number.signum() == 0 ? none : divisor)
                .orElseGet(
                        () ->
                                calls.choose(
                                        new Comparisons(calls)
                                                .compare(
                                                        SqlStdOperatorTable.EQUALS,
                                                        divisor,
                                                        calls.integer(0)),
                                        none,
                                        divisor));
    }

    /** An integer literal counts with the digits that it has, not those of its type. */
    private RexNode asDecimal(RexNode number) {
        return Family.of(number) == Family.DECIMAL
                ? number
                : calls.cast(
                        number,
                        calls.types.decimal(
                                RexConstants.number(number)
                                        .map(BigDecimal::precision)
                                        .orElse(Types.digits(number.getType())),
                                0));
    }

    private RexNode flink(SqlOperator operator, RelDataType type, RexNode left, RexNode right) {
        List<RexNode> operands = List.of(calls.cast(left, type), calls.cast(right, type));
        return operands.stream().anyMatch(RexUtil::isNull)
                ? calls.constant(null, type)
                : calls.flink(operator, type, operands);
    }

    private static boolean either(Family family, RexNode left, RexNode right) {
        return Family.of(left) == family || Family.of(right) == family;
    }
}
