package dev.mullion.store.load;

import dev.mullion.columnar.text.TimeText;
import dev.mullion.store.definition.SqlType;
import java.math.BigInteger;
import java.time.LocalDate;

/** The values that a type held in 64 bits allows: the multiples of a step between two bounds. */
public record LongRange(long min, long max, long step) {
    private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    public static LongRange of(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> new LongRange(0, 1, 1);
            case TINYINT -> new LongRange(Byte.MIN_VALUE, Byte.MAX_VALUE, 1);
            case SMALLINT -> new LongRange(Short.MIN_VALUE, Short.MAX_VALUE, 1);
            case INT -> new LongRange(Integer.MIN_VALUE, Integer.MAX_VALUE, 1);
            case DECIMAL -> new LongRange(1 - power(type.size()), power(type.size()) - 1, 1);
            case DATE -> new LongRange(FIRST_DAY, LAST_DAY, 1);
            case DATETIME ->
                    new LongRange(
                            FIRST_DAY * TimeText.MICROS_PER_DAY,
                            (LAST_DAY + 1) * TimeText.MICROS_PER_DAY - 1,
                            power(SqlType.MAX_DATETIME_PRECISION - type.size()));
            case TIME ->
                    new LongRange(
                            0,
                            TimeText.MICROS_PER_DAY / 1000 - 1,
                            power(SqlType.MAX_TIME_PRECISION - type.size()));
            default -> new LongRange(Long.MIN_VALUE, Long.MAX_VALUE, 1);
        };
    }

    boolean contains(long value) {
        return value >= min && value <= max && (step == 1 || value % step == 0);
    }

    private static long power(int exponent) {
        return BigInteger.TEN.pow(exponent).longValue();
    }
}
