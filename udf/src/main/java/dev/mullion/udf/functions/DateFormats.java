package dev.mullion.udf.functions;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.time.temporal.WeekFields;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.utils.ThreadLocalCache;
import org.jspecify.annotations.Nullable;

/** Prints and reads dates by MySQL's % codes. */
public final class DateFormats {
    /** The only Java patterns that Doris understands. */
    private static final Map<String, String> JAVA_PATTERNS =
            Map.of(
                    "yyyyMMdd",
                    "%Y%m%d",
                    "yyyy-MM-dd",
                    "%Y-%m-%d",
                    "yyyy-MM-dd HH:mm:ss",
                    "%Y-%m-%d %T");

    private static final Pattern CODE = Pattern.compile("%(.)|.", Pattern.DOTALL);
    private static final WeekFields SUNDAY_WEEKS = WeekFields.of(DayOfWeek.SUNDAY, 7);
    private static final ThreadLocalCache<String, DateTimeFormatter> PRINTERS =
            ThreadLocalCache.of(format -> formatter(format, true));
    private static final ThreadLocalCache<String, DateTimeFormatter> READERS =
            ThreadLocalCache.of(format -> formatter(format, false));

    private DateFormats() {}

    public static String dateFormat(LocalDateTime time, String format) {
        return PRINTERS.get(format).format(time);
    }

    /**
     * NULL if the text does not fit the format, or names no day. Text after the format is ignored.
     */
    public static @Nullable LocalDateTime strToDate(String text, String format) {
        try {
            TemporalAccessor parsed =
                    READERS.get(format).parse(text.strip(), new java.text.ParsePosition(0));
            return LocalDate.from(parsed)
                    .atTime(
                            Objects.requireNonNullElse(
                                    parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT));
        } catch (DateTimeException mismatch) {
            return null;
        }
    }

    private static DateTimeFormatter formatter(String format, boolean printing) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        String codes = JAVA_PATTERNS.getOrDefault(format, format);
        append(builder, codes, printing);
        if (!printing && codes.matches(".*%[hIl].*") && !codes.contains("%p")) {
            builder.parseDefaulting(ChronoField.AMPM_OF_DAY, 0);
        }
        if (!printing && codes.matches(".*%[Yy].*") && !codes.matches(".*%[jUuVv].*")) {
            builder.parseDefaulting(ChronoField.MONTH_OF_YEAR, 1)
                    .parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
        }
        return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
    }

    private static DateTimeFormatterBuilder append(
            DateTimeFormatterBuilder builder, String format, boolean printing) {
        Matcher part = CODE.matcher(format);
        while (part.find()) {
            if (part.group(1) == null) {
                builder.appendLiteral(part.group());
            } else {
                // A reader takes 3 for 03, unless the next number follows with nothing between.
                boolean padded =
                        printing
                                || format.startsWith("%", part.end())
                                || (part.start() > 1 && format.charAt(part.start() - 2) == '%');
                appendCode(builder, part.group(1), padded, printing);
            }
        }
        return builder;
    }

    private static DateTimeFormatterBuilder appendCode(
            DateTimeFormatterBuilder builder, String code, boolean padded, boolean printing) {
        int two = padded ? 2 : 1;
        return switch (code) {
            case "Y" -> number(builder, ChronoField.YEAR, 4, 4);
            case "y" -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, 1970);
            case "m" -> number(builder, ChronoField.MONTH_OF_YEAR, two, 2);
            case "c" -> number(builder, ChronoField.MONTH_OF_YEAR, 1, 2);
            case "M" -> builder.appendText(ChronoField.MONTH_OF_YEAR, TextStyle.FULL);
            case "b" -> builder.appendText(ChronoField.MONTH_OF_YEAR, TextStyle.SHORT);
            case "d" -> number(builder, ChronoField.DAY_OF_MONTH, two, 2);
            case "e" -> number(builder, ChronoField.DAY_OF_MONTH, 1, 2);
            case "D" ->
                    builder.appendText(ChronoField.DAY_OF_MONTH, names(31, DateFormats::ordinal));
            case "j" -> number(builder, ChronoField.DAY_OF_YEAR, padded ? 3 : 1, 3);
            case "H" -> number(builder, ChronoField.HOUR_OF_DAY, two, 2);
            case "k" -> number(builder, ChronoField.HOUR_OF_DAY, 1, 2);
            case "h", "I" -> number(builder, ChronoField.CLOCK_HOUR_OF_AMPM, two, 2);
            case "l" -> number(builder, ChronoField.CLOCK_HOUR_OF_AMPM, 1, 2);
            case "i" -> number(builder, ChronoField.MINUTE_OF_HOUR, two, 2);
            case "s", "S" -> number(builder, ChronoField.SECOND_OF_MINUTE, two, 2);
            case "f" ->
                    builder.appendFraction(ChronoField.MICRO_OF_SECOND, printing ? 6 : 1, 6, false);
            case "p" -> builder.appendText(ChronoField.AMPM_OF_DAY, TextStyle.SHORT);
            case "T" -> append(builder, "%H:%i:%s", printing);
            case "r" -> append(builder, "%h:%i:%s %p", printing);
            case "W" -> builder.appendText(ChronoField.DAY_OF_WEEK, TextStyle.FULL);
            case "a" -> builder.appendText(ChronoField.DAY_OF_WEEK, TextStyle.SHORT);
            case "w" ->
                    builder.appendText(
                            ChronoField.DAY_OF_WEEK, names(7, day -> String.valueOf(day % 7)));
            case "U" -> number(builder, SUNDAY_WEEKS.weekOfYear(), two, 2);
            case "u" -> number(builder, WeekFields.ISO.weekOfYear(), two, 2);
            case "V" -> number(builder, SUNDAY_WEEKS.weekOfWeekBasedYear(), two, 2);
            case "v" -> number(builder, WeekFields.ISO.weekOfWeekBasedYear(), two, 2);
            case "X" -> number(builder, SUNDAY_WEEKS.weekBasedYear(), 4, 4);
            case "x" -> number(builder, WeekFields.ISO.weekBasedYear(), 4, 4);
            default -> builder.appendLiteral(code);
        };
    }

    private static DateTimeFormatterBuilder number(
            DateTimeFormatterBuilder builder,
            TemporalField field,
            int leastDigits,
            int mostDigits) {
        return builder.appendValue(field, leastDigits, mostDigits, SignStyle.NOT_NEGATIVE);
    }

    private static Map<Long, String> names(int count, IntFunction<String> name) {
        return IntStream.rangeClosed(1, count)
                .boxed()
                .collect(Collectors.toMap(Integer::longValue, name::apply));
    }

    private static String ordinal(int day) {
        return day
                + (day / 10 == 1 || day % 10 > 3
                        ? "th"
                        : List.of("th", "st", "nd", "rd").get(day % 10));
    }
}
