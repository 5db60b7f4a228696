package dev.mullion.sql.aggregate;

import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.aggregate.Aggregation;
import dev.mullion.sql.function.Arithmetic;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Comparisons;
import dev.mullion.sql.function.Family;
import dev.mullion.sql.function.FunctionTable;
import dev.mullion.sql.function.Kernels;
import dev.mullion.sql.function.Types;
import dev.mullion.sql.rel.Plans;
import dev.mullion.udf.aggregates.AccumulatorFunction;
import dev.mullion.udf.aggregates.RetractableDoubleSum;
import dev.mullion.udf.aggregates.RetractableFunction;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * Writes our aggregations with Flink's. The everyday ones use those that its hash aggregation can
 * run and its streams can retract; the others run as an {@link AccumulatorFunction}.
 */
record FlinkAggregates(Calls calls, AggregateExpansion.Parts parts, boolean distinct) {
    /** No table has 10^12 rows, so a sum of values with this many digits stays within 38. */
    private static final int SAFE_DIGITS = 26;

    RexNode lower(Aggregation aggregation, RelDataType type, List<RexNode> arguments) {
        RexNode first = arguments.get(0);
        if (aggregation.equals(AggregateKind.SUM)) {
            return sum(first);
        }
        if (aggregation.equals(AggregateKind.AVG)) {
            return average(first);
        }
        if (hasOrder(type) && aggregation.equals(AggregateKind.MIN)) {
            return extreme(SqlStdOperatorTable.MIN, first);
        }
        if (hasOrder(type) && aggregation.equals(AggregateKind.MAX)) {
            return extreme(SqlStdOperatorTable.MAX, first);
        }

        Aggregation whole = distinct ? aggregation.distinct() : aggregation;
        List<LogicalType> argumentTypes = Kernels.logicalTypes(arguments);
        LogicalType resultType = FlinkTypeFactory.toLogicalType(type);
        RexNode result =
                parts.add(
                        calls.aggregate(
                                whole.toString().toLowerCase(Locale.ROOT),
                                calls.session().isBatchMode()
                                        ? new AccumulatorFunction(whole, argumentTypes, resultType)
                                        : new RetractableFunction(
                                                whole, argumentTypes, resultType)),
                        arguments,
                        false);
        // Only a count is never NULL.
        return type.isNullable()
                ? result
                : calls.choose(
                        calls.flink(SqlStdOperatorTable.IS_NULL, result),
                        calls.constant(0, type),
                        result);
    }

    /** Empty if Flink's COUNT will do as it is. In a stream it tells only plain values apart. */
    Optional<RexNode> count(List<RexNode> arguments) {
        if (!distinct || calls.session().isBatchMode() || hasOrder(arguments.get(0).getType())) {
            return Optional.empty();
        }
        RexNode value = arguments.get(0);
        RexNode bytes =
                Family.of(value) == Family.BINARY
                        ? value
                        : new Comparisons(calls).sortableBytes(value);
        RexNode text = FunctionTable.ALL.expand(calls, "hex", bytes);
        return Optional.of(
                add(
                        SqlStdOperatorTable.COUNT,
                        calls.choose(
                                calls.flink(SqlStdOperatorTable.IS_NULL, value),
                                calls.constant(null, text.getType()),
                                text)));
    }

    private RexNode sum(RexNode number) {
        RelDataType type = number.getType();
        if (Family.of(number) == Family.FLOATING) {
            return doubleSum(number);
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
        RexNode count = add(SqlStdOperatorTable.COUNT, number);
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
                        : doubleSum(number);
        return calls.flink(SqlStdOperatorTable.DIVIDE, asDouble(sum), asDouble(count));
    }

    /** Whether Flink has MIN and MAX for the type. */
    static boolean hasOrder(RelDataType type) {
        return !EnumSet.of(Family.OTHER, Family.OBJECT, Family.BINARY).contains(Family.of(type));
    }

    private RexNode extreme(SqlAggFunction function, RexNode value) {
        if (Family.of(value) == Family.FLOATING) {
            RexNode extreme =
                    calls.kernel("float_of_key", add(function, calls.kernel("float_key", value)));
            return Plans.declared(
                    calls.builder, extreme, calls.types.nullable(value.getType(), true));
        }
        return add(
                function,
                Family.of(value) == Family.STRING ? calls.kernel("undecoded", value) : value);
    }

    /** Flink's own takes a value back by subtracting it, which leaves its rounding behind. */
    private RexNode doubleSum(RexNode number) {
        return calls.session().isBatchMode()
                ? plainSum(asDouble(number))
                : add(calls.aggregate("sum", new RetractableDoubleSum()), asDouble(number));
    }

    private RexNode plainSum(RexNode number) {
        return add(SqlStdOperatorTable.SUM, number);
    }

    private RexNode add(SqlAggFunction function, RexNode... arguments) {
        return parts.add(function, List.of(arguments), distinct);
    }

    private RexNode asDouble(RexNode number) {
        return calls.cast(number, SqlTypeName.DOUBLE);
    }
}
