package dev.mullion.store.definition;

import java.io.Serializable;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The PARTITION BY clause, without its list of partitions.
 *
 * @param auto whether a load creates the partitions that its rows need
 * @param unit the span of an AUTO RANGE partition; null for every other kind
 */
public record Partitioning(Kind kind, List<String> columns, boolean auto, @Nullable Unit unit)
        implements Serializable {
    public static final Partitioning NONE = new Partitioning(Kind.NONE, List.of(), false, null);

    /** The names are part of the stored format. */
    public enum Kind {
        NONE,
        RANGE,
        LIST
    }

    /** A unit of {@code date_trunc}. The names are part of the stored format. */
    public enum Unit {
        YEAR,
        QUARTER,
        MONTH,
        WEEK,
        DAY,
        HOUR,
        MINUTE,
        SECOND;

        /** The start of the period that holds {@code time}. A week starts on Monday. */
        public LocalDateTime floor(LocalDateTime time) {
            LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
            return switch (this) {
                case YEAR -> day.withDayOfYear(1);
                case QUARTER -> day.withDayOfMonth(1).with(day.getMonth().firstMonthOfQuarter());
                case MONTH -> day.withDayOfMonth(1);
                case WEEK -> day.with(DayOfWeek.MONDAY);
                case DAY -> day;
                case HOUR -> time.truncatedTo(ChronoUnit.HOURS);
                case MINUTE -> time.truncatedTo(ChronoUnit.MINUTES);
                case SECOND -> time.truncatedTo(ChronoUnit.SECONDS);
            };
        }

        public LocalDateTime plus(LocalDateTime time, long periods) {
            return switch (this) {
                case YEAR -> time.plusYears(periods);
                case QUARTER -> time.plusMonths(3 * periods);
                case MONTH -> time.plusMonths(periods);
                case WEEK -> time.plusWeeks(periods);
                case DAY -> time.plusDays(periods);
                case HOUR -> time.plusHours(periods);
                case MINUTE -> time.plusMinutes(periods);
                case SECOND -> time.plusSeconds(periods);
            };
        }
    }

    public Partitioning {
        columns = List.copyOf(columns);
    }

    public static Partitioning range(List<String> columns) {
        return new Partitioning(Kind.RANGE, columns, false, null);
    }

    public static Partitioning list(List<String> columns) {
        return new Partitioning(Kind.LIST, columns, false, null);
    }

    public static Partitioning autoRange(String column, Unit unit) {
        return new Partitioning(Kind.RANGE, List.of(column), true, unit);
    }

    public static Partitioning autoList(List<String> columns) {
        return new Partitioning(Kind.LIST, columns, true, null);
    }

    public boolean partitioned() {
        return kind != Kind.NONE;
    }
}
