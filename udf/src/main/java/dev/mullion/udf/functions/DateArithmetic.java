package dev.mullion.udf.functions;

import dev.mullion.udf.values.CompoundUnit;
import dev.mullion.udf.values.DateUnit;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** Moves, compares and truncates dates. */
public final class DateArithmetic {
    private DateArithmetic() {}

    /** The end of a month clamps, and a result beyond the calendar is NULL. */
    public static @Nullable LocalDateTime dateAdd(LocalDateTime time, long count, DateUnit unit) {
        try {
            return unit.add(time, count);
        } catch (DateTimeException | ArithmeticException beyondTheCalendar) {
            return null;
        }
    }

    /** The length of an interval such as {@code '1 6' DAY_HOUR}, in its smallest unit. */
    public static @Nullable Long intervalCount(String text, String unit) {
        return CompoundUnit.named(unit).map(compound -> compound.count(text)).orElse(null);
    }

    public static int datediff(LocalDate later, LocalDate earlier) {
        return (int) (later.toEpochDay() - earlier.toEpochDay());
    }

    public static long timestampdiff(DateUnit unit, LocalDateTime from, LocalDateTime to) {
        return unit.between(from, to);
    }

    public static LocalDateTime dateTrunc(LocalDateTime time, DateUnit unit) {
        return unit.truncate(time);
    }

    /** An unknown zone gives NULL. */
    public static @Nullable LocalDateTime convertTz(LocalDateTime time, String from, String to) {
        try {
            return time.atZone(TimeZones.named(from))
                    .withZoneSameInstant(TimeZones.named(to))
                    .toLocalDateTime();
        } catch (DateTimeException unknownZone) {
            return null;
        }
    }
}
