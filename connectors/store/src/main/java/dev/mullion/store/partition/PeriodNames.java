package dev.mullion.store.partition;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.Partitioning.Unit;
import dev.mullion.store.definition.SqlType;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.temporal.WeekFields;
import java.util.List;

/** The units in which partitions are made by rule, and the names that they get. */
final class PeriodNames {
    private static final List<Unit> UNITS =
            List.of(Unit.HOUR, Unit.DAY, Unit.WEEK, Unit.MONTH, Unit.YEAR);

    private PeriodNames() {}

    static Unit unit(String word, SqlType column) {
        Unit unit =
                UNITS.stream()
                        .filter(known -> known.name().equalsIgnoreCase(word))
                        .findFirst()
                        .orElseThrow(
                                () ->
                                        new UserError(
                                                "Unsupported time unit '%s'. Use one of %s."
                                                        .formatted(word, UNITS)));
        if (unit == Unit.HOUR && column.kind() != SqlType.Kind.DATETIME) {
            throw new UserError(
                    "The time unit could not be HOUR for a partition column of type %s. Use a DATETIME column, or a longer unit."
                            .formatted(column));
        }
        return unit;
    }

    /** Week 1 is the one that holds 1 January, and a week has the year in which it starts. */
    static String of(Unit unit, LocalDateTime start, DayOfWeek firstOfWeek) {
        String year = padded(start.getYear(), 4);
        String month = year + padded(start.getMonthValue(), 2);
        String day = month + padded(start.getDayOfMonth(), 2);
        return switch (unit) {
            case YEAR -> year;
            case MONTH -> month;
            case WEEK ->
                    year + "_" + padded(start.get(WeekFields.of(firstOfWeek, 1).weekOfYear()), 2);
            case DAY -> day;
            default -> day + padded(start.getHour(), 2);
        };
    }

    private static String padded(int number, int digits) {
        String text = Integer.toString(number);
        return "0".repeat(Math.max(0, digits - text.length())) + text;
    }
}
