package dev.mullion.udf.values;

import dev.mullion.columnar.UserError;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A unit of an INTERVAL. */
public enum DateUnit {
    MICROSECOND(ChronoUnit.MICROS, 1),
    MILLISECOND(ChronoUnit.MILLIS, 1),
    SECOND(ChronoUnit.SECONDS, 1),
    MINUTE(ChronoUnit.MINUTES, 1),
    HOUR(ChronoUnit.HOURS, 1),
    DAY(ChronoUnit.DAYS, 1),
    WEEK(ChronoUnit.WEEKS, 1),
    MONTH(ChronoUnit.MONTHS, 1),
    QUARTER(ChronoUnit.MONTHS, 3),
    YEAR(ChronoUnit.YEARS, 1);

    private static final Map<String, DateUnit> BY_NAME =
            Arrays.stream(values()).collect(Collectors.toMap(DateUnit::name, unit -> unit));

    private final ChronoUnit unit;
    private final int multiple;

    DateUnit(ChronoUnit unit, int multiple) {
        this.unit = unit;
        this.multiple = multiple;
    }

    /** The unit of this name, in any case, singular or plural. */
    public static DateUnit named(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        DateUnit unit =
                BY_NAME.get(upper.endsWith("S") ? upper.substring(0, upper.length() - 1) : upper);
        if (unit == null) {
            throw new UserError(
                    "Unknown unit '" + name + "'. Use one of " + Arrays.toString(values()) + ".");
        }
        return unit;
    }

    public boolean isWholeDays() {
        return unit.isDateBased();
    }

    public LocalDateTime add(LocalDateTime time, long count) {
        return time.plus(Math.multiplyExact(count, multiple), unit);
    }

    public long between(LocalDateTime from, LocalDateTime to) {
        return unit.between(from, to) / multiple;
    }

    public LocalDateTime truncate(LocalDateTime time) {
        LocalDate date = time.toLocalDate();
        return switch (this) {
            case YEAR -> date.withDayOfYear(1).atStartOfDay();
            case QUARTER ->
                    LocalDate.of(date.getYear(), date.getMonth().firstMonthOfQuarter(), 1)
                            .atStartOfDay();
            case MONTH -> date.withDayOfMonth(1).atStartOfDay();
            case WEEK -> date.with(DayOfWeek.MONDAY).atStartOfDay();
            default -> time.truncatedTo(unit);
        };
    }
}
