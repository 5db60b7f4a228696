package dev.mullion.udf.functions;

import dev.mullion.columnar.UserError;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.jspecify.annotations.Nullable;

/** A Java type that a {@link Kernel}'s method may take or return, and its form within Flink. */
public enum ValueType {
    BOOLEAN(Boolean.class, DataTypes.BOOLEAN()),
    INT(Integer.class, DataTypes.INT()),
    BIGINT(Long.class, DataTypes.BIGINT()),
    DOUBLE(Double.class, DataTypes.DOUBLE()),
    FLOAT(Float.class, DataTypes.FLOAT()),
    DECIMAL(BigDecimal.class, DataTypes.DECIMAL(38, 9)),
    STRING(String.class, DataTypes.STRING()),
    /** A string that need not be decoded. */
    UTF8(BinaryStringData.class, DataTypes.STRING()),
    BYTES(byte[].class, DataTypes.BYTES()),
    DATE(LocalDate.class, DataTypes.DATE()),
    TIME(LocalTime.class, DataTypes.TIME(3)),
    DATETIME(LocalDateTime.class, DataTypes.TIMESTAMP(6));

    private static final int MAX_YEAR = 9999;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private final Class<?> javaType;

    @SuppressWarnings("ImmutableEnumChecker") // Flink's types are immutable, but not annotated so.
    private final LogicalType sqlType;

    ValueType(Class<?> javaType, DataType sqlType) {
        this.javaType = javaType;
        this.sqlType = sqlType.getLogicalType();
    }

    static ValueType of(Class<?> type) {
        Class<?> boxed = java.lang.invoke.MethodType.methodType(type).wrap().returnType();
        return Arrays.stream(values())
                .filter(value -> value.javaType == boxed)
                .findFirst()
                .orElseThrow();
    }

    /** The SQL type, unless the planner binds the kernel to another precision. */
    public LogicalType sqlType() {
        return sqlType;
    }

    Object fromFlink(Object value) {
        return switch (this) {
            case DECIMAL -> ((DecimalData) value).toBigDecimal();
            case STRING -> value.toString();
            case DATE -> LocalDate.ofEpochDay((Integer) value);
            case TIME -> LocalTime.ofNanoOfDay((Integer) value * NANOS_PER_MILLI);
            case DATETIME -> ((TimestampData) value).toLocalDateTime();
            default -> value;
        };
    }

    /** As in Doris, a date outside the years 0 to 9999 is NULL. */
    @Nullable Object toFlink(Object value, LogicalType type) {
        return switch (this) {
            case DECIMAL -> decimal((BigDecimal) value, (DecimalType) type);
            case STRING -> StringData.fromBytes(((String) value).getBytes(StandardCharsets.UTF_8));
            case DATE ->
                    isValid(((LocalDate) value).getYear())
                            ? Integer.valueOf((int) ((LocalDate) value).toEpochDay())
                            : null;
            case TIME ->
                    Integer.valueOf((int) (((LocalTime) value).toNanoOfDay() / NANOS_PER_MILLI));
            case DATETIME ->
                    isValid(((LocalDateTime) value).getYear())
                            ? TimestampData.fromLocalDateTime((LocalDateTime) value)
                            : null;
            default -> value;
        };
    }

    private static boolean isValid(int year) {
        return year >= 0 && year <= MAX_YEAR;
    }

    private static DecimalData decimal(BigDecimal value, DecimalType type) {
        DecimalData fitted =
                DecimalData.fromBigDecimal(value, type.getPrecision(), type.getScale());
        if (fitted == null) {
            throw new UserError(
                    "The result "
                            + value.toPlainString()
                            + " is out of range for "
                            + type
                            + ". CAST an operand to DOUBLE.");
        }
        return fitted;
    }
}
