package dev.mullion.sql.block;

import dev.mullion.columnar.block.ColumnType;
import dev.mullion.runtime.calc.RangeFilter;
import dev.mullion.runtime.calc.RangeFilter.Range;
import dev.mullion.udf.rows.ColumnTypes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimestampString;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.utils.TimestampStringUtils;

/** Reads comparisons of one exact number, date or time with constants as ranges of its encoding. */
final class RangeFilters {
    /** Beyond this, Flink's hash set is faster. */
    private static final int MAX_RANGES = 8;

    private static final BigDecimal LEAST = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal GREATEST = BigDecimal.valueOf(Long.MAX_VALUE);

    private RangeFilters() {}

    /**
     * @param condition has no SEARCH
     */
    static Optional<RangeFilter> of(RexNode condition) {
        if (!(condition instanceof RexCall call)) {
            return Optional.empty();
        }
        List<RexNode> operands = call.getOperands();
        return switch (call.getKind()) {
            case AND, OR ->
                    operands.stream()
                            .map(RangeFilters::of)
                            .reduce((a, b) -> a.flatMap(x -> b.flatMap(y -> combine(call, x, y))))
                            .orElseThrow();
            case IS_NOT_NULL ->
                    operands.get(0) instanceof RexInputRef column
                                    && encoding(column.getType()).isLong()
                            ? Optional.of(
                                    new RangeFilter(column.getIndex(), range(LEAST, GREATEST)))
                            : Optional.empty();
            case EQUALS,
                    NOT_EQUALS,
                    LESS_THAN,
                    LESS_THAN_OR_EQUAL,
                    GREATER_THAN,
                    GREATER_THAN_OR_EQUAL ->
                    operands.get(0) instanceof RexLiteral
                            ? comparison(operands.get(1), call.getKind().reverse(), operands.get(0))
                            : comparison(operands.get(0), call.getKind(), operands.get(1));
            default -> Optional.empty();
        };
    }

    static ColumnType encoding(RelDataType type) {
        return ColumnTypes.of(FlinkTypeFactory.toLogicalType(type));
    }

    private static Optional<RangeFilter> combine(
            RexCall call, RangeFilter left, RangeFilter right) {
        List<Range> ranges = new ArrayList<>();
        if (call.isA(SqlKind.OR)) {
            ranges.addAll(left.ranges());
            ranges.addAll(right.ranges());
        } else {
            for (Range a : left.ranges()) {
                for (Range b : right.ranges()) {
                    ranges.addAll(
                            range(
                                    BigDecimal.valueOf(Math.max(a.least(), b.least())),
                                    BigDecimal.valueOf(Math.min(a.greatest(), b.greatest()))));
                }
            }
        }
        return left.column() == right.column() && ranges.size() <= MAX_RANGES
                ? Optional.of(new RangeFilter(left.column(), ranges))
                : Optional.empty();
    }

    private static Optional<RangeFilter> comparison(RexNode left, SqlKind kind, RexNode right) {
        return left instanceof RexInputRef column && right instanceof RexLiteral literal
                ? encoded(literal, column.getType())
                        .map(value -> new RangeFilter(column.getIndex(), ranges(kind, value)))
                : Optional.empty();
    }

    private static List<Range> ranges(SqlKind kind, BigDecimal value) {
        BigDecimal floor = value.setScale(0, RoundingMode.FLOOR);
        BigDecimal ceiling = value.setScale(0, RoundingMode.CEILING);
        List<Range> below = range(LEAST, ceiling.subtract(BigDecimal.ONE));
        List<Range> above = range(floor.add(BigDecimal.ONE), GREATEST);
        return switch (kind) {
            case EQUALS -> range(ceiling, floor);
            case LESS_THAN -> below;
            case GREATER_THAN -> above;
            case LESS_THAN_OR_EQUAL -> range(LEAST, floor);
            case GREATER_THAN_OR_EQUAL -> range(ceiling, GREATEST);
            default -> Stream.concat(below.stream(), above.stream()).toList();
        };
    }

    /** One range, or none if no long lies between the two. */
    private static List<Range> range(BigDecimal least, BigDecimal greatest) {
        BigDecimal from = least.max(LEAST);
        BigDecimal to = greatest.min(GREATEST);
        return from.compareTo(to) > 0
                ? List.of()
                : List.of(new Range(from.longValueExact(), to.longValueExact()));
    }

    /** The constant in the units in which the column counts. */
    static Optional<BigDecimal> encoded(RexLiteral literal, RelDataType type) {
        if (!encoding(type).isLong()) {
            return Optional.empty();
        }
        if (SqlTypeUtil.isExactNumeric(type) && SqlTypeUtil.isExactNumeric(literal.getType())) {
            return Optional.ofNullable(literal.getValueAs(BigDecimal.class))
                    .map(number -> number.movePointRight(encoding(type).scale()));
        }
        SqlTypeName name = literal.getType().getSqlTypeName();
        if (name == SqlTypeName.DATE && name == type.getSqlTypeName()) {
            return Optional.ofNullable(literal.getValueAs(DateString.class))
                    .map(date -> BigDecimal.valueOf(date.getDaysSinceEpoch()));
        }
        if (name == SqlTypeName.TIMESTAMP && name == type.getSqlTypeName()) {
            return Optional.ofNullable(literal.getValueAs(TimestampString.class))
                    .map(
                            time ->
                                    TimestampData.fromLocalDateTime(
                                            TimestampStringUtils.toLocalDateTime(time)))
                    .map(
                            time ->
                                    BigDecimal.valueOf(time.getMillisecond() * 1000)
                                            .add(
                                                    BigDecimal.valueOf(
                                                            time.getNanoOfMillisecond(), 3)));
        }
        return Optional.empty();
    }
}
