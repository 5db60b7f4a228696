package dev.mullion.udf.functions;

import dev.mullion.columnar.text.TimeText;
import dev.mullion.udf.kernel.Synonyms;
import dev.mullion.udf.rows.Slice;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.WeekFields;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The parts of a date. */
public final class DateFunctions {
    /** MySQL counts days from the year 0, which it takes to have 365. */
    private static final long DAYS_BEFORE_1970 = 719_528;

    private DateFunctions() {}

    public static int year(LocalDate date) {
        return date.getYear();
    }

    public static int quarter(LocalDate date) {
        return (date.getMonthValue() + 2) / 3;
    }

    public static int month(LocalDate date) {
        return date.getMonthValue();
    }

    @Synonyms("dayofmonth")
    public static int day(LocalDate date) {
        return date.getDayOfMonth();
    }

    public static int dayofyear(LocalDate date) {
        return date.getDayOfYear();
    }

    /** 1 is Sunday. */
    public static int dayofweek(LocalDate date) {
        return date.getDayOfWeek().getValue() % 7 + 1;
    }

    /** 0 is Monday. */
    public static int weekday(LocalDate date) {
        return date.getDayOfWeek().getValue() - 1;
    }

    public static int week(LocalDate date) {
        return week(date, 0);
    }

    /** In MySQL's modes, bit 1 puts the days before week 1 into last year, not into week 0. */
    public static int week(LocalDate date, long mode) {
        return date.get(
                (mode & 2) == 0 ? weeks(mode).weekOfYear() : weeks(mode).weekOfWeekBasedYear());
    }

    public static int weekofyear(LocalDate date) {
        return week(date, 3);
    }

    public static int yearweek(LocalDate date) {
        return yearweek(date, 0);
    }

    public static int yearweek(LocalDate date, long mode) {
        return date.get(weeks(mode).weekBasedYear()) * 100 + week(date, mode | 2);
    }

    public static String dayname(LocalDate date) {
        return date.getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.US);
    }

    public static String monthname(LocalDate date) {
        return date.getMonth().getDisplayName(TextStyle.FULL, Locale.US);
    }

    public static int hour(LocalDateTime time) {
        return time.getHour();
    }

    public static @Nullable Integer hour(Slice text) {
        return field(text, ChronoField.HOUR_OF_DAY);
    }

    public static int minute(LocalDateTime time) {
        return time.getMinute();
    }

    public static @Nullable Integer minute(Slice text) {
        return field(text, ChronoField.MINUTE_OF_HOUR);
    }

    public static int second(LocalDateTime time) {
        return time.getSecond();
    }

    public static @Nullable Integer second(Slice text) {
        return field(text, ChronoField.SECOND_OF_MINUTE);
    }

    public static int microsecond(LocalDateTime time) {
        return time.get(ChronoField.MICRO_OF_SECOND);
    }

    public static @Nullable LocalDate makedate(int year, int day) {
        return year < 0 || year > Year.MAX_VALUE / 2 || day < 1
                ? null
                : LocalDate.of(year, 1, 1).plusDays(day - 1L);
    }

    public static LocalDate lastDay(LocalDate date) {
        return date.with(TemporalAdjusters.lastDayOfMonth());
    }

    public static LocalDate toMonday(LocalDate date) {
        return date.with(DayOfWeek.MONDAY);
    }

    public static long toDays(LocalDate date) {
        return date.toEpochDay() + DAYS_BEFORE_1970;
    }

    public static @Nullable LocalDate fromDays(long days) {
        return days < 0 || days > Integer.MAX_VALUE
                ? null
                : LocalDate.ofEpochDay(days - DAYS_BEFORE_1970);
    }

    /** The text may be a time of day, or a date with or without one. */
    private static @Nullable Integer field(Slice text, ChronoField field) {
        LocalTime time = Conversions.textToTime(text, TimeText.MAX_PRECISION, ZoneOffset.UTC);
        return time == null ? null : time.get(field);
    }

    /**
     * Bit 0 starts weeks on Monday; bit 2 flips between "first full week" and "first with 4 days".
     */
    private static WeekFields weeks(long mode) {
        boolean monday = (mode & 1) != 0;
        return WeekFields.of(
                monday ? DayOfWeek.MONDAY : DayOfWeek.SUNDAY, monday == ((mode & 4) == 0) ? 4 : 7);
    }
}
