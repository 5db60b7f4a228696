package dev.mullion.sql.function;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.TimeText;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.functions.sql.FlinkSqlOperatorTable;
import org.apache.flink.table.types.logical.utils.LogicalTypeCasts;

/** Doris's casts, where what does not convert becomes NULL. Flink's own serve where they agree. */
public record Casts(Calls calls) {
    RexNode cast(RexNode value, RelDataType type) {
        if (calls.types.same(value.getType(), type)) {
            return value;
        }
        if (Family.of(value) == Family.NULL || RexUtil.isNull(value)) {
            return calls.constant(null, type);
        }
        if (Family.of(value) == Family.OBJECT || Family.of(type) == Family.OBJECT) {
            throw ObjectRules.mismatch(value.getType(), type);
        }
        if (Family.of(type) == Family.STRING && isNested(value.getType())) {
            return cast(calls.kernel("nested_to_text", value), type);
        }
        if (Family.of(value) == Family.OTHER || Family.of(type) == Family.OTHER) {
            return ArrayCalls.cast(calls, value, type).orElseGet(() -> nested(value, type));
        }
        if (value.getType().getSqlTypeName() == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE) {
            return cast(flink(value, calls.types.datetime(value.getType().getPrecision())), type);
        }
        return switch (Family.of(type)) {
            case BOOLEAN -> toBoolean(value);
            case INTEGER -> toInteger(value, type);
            case DECIMAL -> toDecimal(value, type);
            case FLOATING -> toFloating(value, type);
            case STRING -> toText(value, type);
            case BINARY ->
                    flink(Family.of(value) == Family.BINARY ? value : calls.toText(value), type);
            case DATE ->
                    Family.of(value) == Family.DATETIME
                            ? calls.kernel("datetime_to_date", value)
                            : calls.kernel("text_to_date", value, calls.zone());
            case TIME -> toTime(value, type);
            case DATETIME -> toDatetime(value, type);
            case NULL, OBJECT, OTHER -> throw impossible(value, type);
        };
    }

    /** Fails where {@link #cast} would turn a value into NULL. */
    public RexNode strict(RexNode value, RelDataType type) {
        RexNode lenient = cast(value, type);
        if (!lenient.getType().isNullable()
                || calls.types.same(value.getType(), type)
                || Family.of(value) == Family.OTHER) {
            return lenient;
        }
        RexNode failure = calls.kernel("invalid_cast", type, value, calls.text(Types.name(type)));
        return RexUtil.isNull(lenient)
                ? failure
                : calls.choose(
                        calls.flink(SqlStdOperatorTable.IS_NOT_NULL, lenient), lenient, failure);
    }

    /** The value as a number of its natural type: a string is a DOUBLE, and a date is yyyyMMdd. */
    public RexNode toNumber(RexNode value) {
        return switch (Family.of(value)) {
            case INTEGER, DECIMAL, FLOATING -> value;
            case NULL, BOOLEAN -> cast(value, calls.types.of(SqlTypeName.TINYINT));
            case STRING, BINARY -> calls.kernel("text_to_double", value);
            case DATE -> calls.kernel("date_to_number", value);
            case TIME -> calls.kernel("time_to_number", value);
            case DATETIME -> calls.kernel("datetime_to_number", value);
            case OBJECT ->
                    throw ObjectRules.mismatch(value.getType(), calls.types.of(SqlTypeName.BIGINT));
            case OTHER ->
                    throw new UserError(
                            "A number is needed here, not " + Types.name(value.getType()) + ".");
        };
    }

    private RexNode toBoolean(RexNode value) {
        return isText(value)
                ? calls.kernel("text_to_boolean", value)
                : new Comparisons(calls)
                        .compare(SqlStdOperatorTable.NOT_EQUALS, toNumber(value), calls.integer(0));
    }

    private RexNode toInteger(RexNode value, RelDataType type) {
        RexNode bits = calls.integer(Types.bits(type));
        return switch (Family.of(value)) {
            case BOOLEAN -> flink(value, type);
            case INTEGER ->
                    flink(
                            Types.bits(value.getType()) <= Types.bits(type)
                                    ? value
                                    : calls.kernel("narrow", value, bits),
                            type);
            case DECIMAL -> flink(calls.kernel("decimal_to_integer", value, bits), type);
            case FLOATING -> flink(calls.kernel("double_to_integer", value, bits), type);
            case STRING, BINARY -> flink(calls.kernel("text_to_integer", value, bits), type);
            default -> cast(toNumber(value), type);
        };
    }

    private RexNode toDecimal(RexNode value, RelDataType type) {
        RexNode precision = calls.integer(type.getPrecision());
        RexNode scale = calls.integer(type.getScale());
        return switch (Family.of(value)) {
            case INTEGER, DECIMAL ->
                    Types.wholeDigits(value.getType()) <= Types.wholeDigits(type)
                                    && Types.scale(value.getType()) <= type.getScale()
                            ? flink(value, type)
                            : calls.kernel("rescale", type, value, precision, scale);
            case FLOATING -> calls.kernel("double_to_decimal", type, value, precision, scale);
            case STRING, BINARY -> calls.kernel("text_to_decimal", type, value, precision, scale);
            default -> cast(toNumber(value), type);
        };
    }

    private RexNode toFloating(RexNode value, RelDataType type) {
        RexNode number = toNumber(value);
        return type.getSqlTypeName() == SqlTypeName.DOUBLE
                ? flink(number, type)
                : calls.kernel("double_to_float", number);
    }

    private RexNode toText(RexNode value, RelDataType type) {
        RelDataType from = value.getType();
        RexNode text =
                switch (Family.of(value)) {
                    case BOOLEAN -> flink(toNumber(value), calls.types.string());
                    case DECIMAL -> calls.kernel("decimal_to_text", value);
                    case FLOATING ->
                            calls.kernel(
                                    from.getSqlTypeName() == SqlTypeName.DOUBLE
                                            ? "double_to_text"
                                            : "float_to_text",
                                    value);
                    case BINARY -> calls.kernel("bytes_to_text", value);
                    case DATE -> calls.kernel("date_to_text", value);
                    case TIME ->
                            calls.kernel("time_to_text", value, calls.integer(from.getPrecision()));
                    case DATETIME ->
                            calls.kernel(
                                    "datetime_to_text",
                                    value,
                                    calls.integer(
                                            Math.min(from.getPrecision(), TimeText.MAX_PRECISION)));
                    case STRING -> value;
                    default -> flink(value, calls.types.string());
                };
        return text.getType().getPrecision() <= type.getPrecision()
                ? flink(text, type)
                : calls.kernel("left", type, text, calls.integer(type.getPrecision()));
    }

    private RexNode toTime(RexNode value, RelDataType type) {
        RexNode precision = calls.integer(type.getPrecision());
        return Family.of(value).hasDate()
                ? calls.kernel("datetime_to_time", type, value, precision)
                : calls.kernel("text_to_time", type, value, precision, calls.zone());
    }

    private RexNode toDatetime(RexNode value, RelDataType type) {
        RelDataType local = calls.types.datetime(type.getPrecision());
        RexNode precision = calls.integer(Math.min(type.getPrecision(), TimeText.MAX_PRECISION));
        if (!Family.of(value).hasDate()) {
            return flink(
                    calls.kernel("text_to_datetime", local, value, precision, calls.zone()), type);
        }
        return flink(
                Types.fractionDigits(value.getType()) <= type.getPrecision()
                        ? value
                        : calls.kernel("round_datetime", local, value, precision),
                type);
    }

    private RexNode nested(RexNode value, RelDataType type) {
        if (!LogicalTypeCasts.supportsExplicitCast(
                FlinkTypeFactory.toLogicalType(value.getType()).copy(true),
                FlinkTypeFactory.toLogicalType(type).copy(true))) {
            throw impossible(value, type);
        }
        return calls.builder.makeCall(
                calls.types.nullable(type, true), FlinkSqlOperatorTable.TRY_CAST, List.of(value));
    }

    /** Flink's CAST, for a value that is known to fit. */
    private RexNode flink(RexNode value, RelDataType type) {
        if (calls.types.same(value.getType(), type)) {
            return value;
        }
        Optional<RexNode> folded =
                value instanceof RexLiteral literal ? widen(literal, type) : Optional.empty();
        return folded.orElseGet(
                () ->
                        calls.builder.makeAbstractCast(
                                calls.types.nullable(type, value.getType().isNullable()),
                                value,
                                false));
    }

    private Optional<RexNode> widen(RexLiteral literal, RelDataType type) {
        Object value = RexConstants.value(literal);
        if (value == null) {
            return RexConstants.literal(calls.builder, null, type);
        }
        Object widened =
                switch (Family.of(type)) {
                    case INTEGER ->
                            value instanceof Boolean truth ? Integer.valueOf(truth ? 1 : 0) : value;
                    case DECIMAL ->
                            DecimalData.fromBigDecimal(
                                    RexConstants.number(literal).orElseThrow(),
                                    type.getPrecision(),
                                    type.getScale());
                    case FLOATING ->
                            value instanceof Number number
                                    ? number.doubleValue()
                                    : RexConstants.number(literal).orElseThrow().doubleValue();
                    case BINARY ->
                            type.getPrecision() < Integer.MAX_VALUE
                                    ? null
                                    : value instanceof StringData text ? text.toBytes() : value;
                    case DATETIME ->
                            literal.getType().getSqlTypeName()
                                            == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE
                                    ? null
                                    : value instanceof Integer days
                                            ? TimestampData.fromLocalDateTime(
                                                    LocalDate.ofEpochDay(days).atStartOfDay())
                                            : value;
                    default -> value;
                };
        return widened == null
                ? Optional.empty()
                : RexConstants.literal(calls.builder, widened, type);
    }

    private static boolean isNested(RelDataType type) {
        return SqlTypeUtil.isArray(type) || SqlTypeUtil.isMap(type);
    }

    private static boolean isText(RexNode value) {
        return Family.of(value) == Family.STRING || Family.of(value) == Family.BINARY;
    }

    private static UserError impossible(RexNode value, RelDataType type) {
        return new UserError(
                Types.name(value.getType()) + " cannot be converted to " + Types.name(type) + ".");
    }
}
