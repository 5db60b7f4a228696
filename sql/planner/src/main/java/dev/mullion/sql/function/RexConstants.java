package dev.mullion.sql.function;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Optional;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimeString;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.planner.plan.utils.RexLiteralUtil;
import org.apache.flink.table.planner.utils.TimestampStringUtils;
import org.jspecify.annotations.Nullable;

/** Translates between Calcite's literals and the values that Flink computes with. */
public final class RexConstants {
    private static final int MAX_TEXT_BYTES = 1 << 20;

    private RexConstants() {}

    /** The literal's value in Flink's internal form. */
    public static @Nullable Object value(RexLiteral literal) {
        return literal.isNull() ? null : RexLiteralUtil.toFlinkInternalValue(literal).f0;
    }

    /** Empty for a value that Calcite has no literal for, such as infinity. */
    static Optional<RexNode> literal(RexBuilder builder, @Nullable Object value, RelDataType type) {
        if (value == null) {
            return Optional.of(builder.makeNullLiteral(type));
        }
        if (isUnfit(value, type)) {
            return Optional.empty();
        }
        RelDataType notNull = builder.getTypeFactory().createTypeWithNullability(type, false);
        return Optional.ofNullable(
                switch (Family.of(type)) {
                    case BOOLEAN -> builder.makeLiteral((boolean) (Boolean) value);
                    case INTEGER ->
                            builder.makeExactLiteral(
                                    BigDecimal.valueOf(((Number) value).longValue()), notNull);
                    case DECIMAL ->
                            builder.makeExactLiteral(((DecimalData) value).toBigDecimal(), notNull);
                    case FLOATING ->
                            Double.isFinite(((Number) value).doubleValue())
                                    ? builder.makeApproxLiteral(
                                            new BigDecimal(value.toString()), notNull)
                                    : null;
                    case STRING -> builder.makeLiteral(value.toString(), notNull, true);
                    case BINARY ->
                            builder.makeLiteral(new ByteString((byte[]) value), notNull, true);
                    case DATE ->
                            builder.makeDateLiteral(DateString.fromDaysSinceEpoch((Integer) value));
                    case TIME ->
                            builder.makeTimeLiteral(
                                    TimeString.fromMillisOfDay((Integer) value),
                                    type.getPrecision());
                    case DATETIME ->
                            type.getSqlTypeName() == SqlTypeName.TIMESTAMP
                                    ? builder.makeTimestampLiteral(
                                            TimestampStringUtils.fromLocalDateTime(
                                                    ((TimestampData) value).toLocalDateTime()),
                                            type.getPrecision())
                                    : null;
                    default -> null;
                });
    }

    /**
     * Whether the optimizer must not make a literal either: it refuses the year 0, and copies text.
     */
    static boolean isUnfit(@Nullable Object value, RelDataType type) {
        if (value instanceof BinaryStringData text) {
            return text.getSizeInBytes() > MAX_TEXT_BYTES;
        }
        return value instanceof TimestampData time
                ? time.toLocalDateTime().getYear() < 1
                : value instanceof Integer days
                        && Family.of(type) == Family.DATE
                        && LocalDate.ofEpochDay(days).getYear() < 1;
    }

    /** Empty for anything but a plain literal. */
    static Optional<RexNode> literal(RexBuilder builder, SqlNode node) {
        if (node instanceof SqlNumericLiteral number) {
            BigDecimal value = number.getValueAs(BigDecimal.class);
            RelDataType type = number.createSqlType(builder.getTypeFactory());
            return Optional.of(
                    number.isExact()
                            ? builder.makeExactLiteral(value, type)
                            : builder.makeApproxLiteral(value, type));
        }
        if (!(node instanceof SqlLiteral literal)) {
            return Optional.empty();
        }
        return Optional.ofNullable(
                switch (literal.getTypeName()) {
                    case CHAR -> builder.makeLiteral(literal.getValueAs(String.class));
                    case BOOLEAN -> builder.makeLiteral(literal.booleanValue());
                    case NULL ->
                            builder.makeNullLiteral(
                                    builder.getTypeFactory().createSqlType(SqlTypeName.NULL));
                    default -> null;
                });
    }

    public static Optional<String> text(RexNode value) {
        return value instanceof RexLiteral literal && Family.of(value) == Family.STRING
                ? Optional.ofNullable(literal.getValueAs(String.class))
                : Optional.empty();
    }

    public static Optional<BigDecimal> number(RexNode value) {
        return value instanceof RexLiteral literal
                        && literal.getValue() instanceof BigDecimal number
                ? Optional.of(number)
                : Optional.empty();
    }
}
