package dev.mullion.connector.file;

import java.time.Month;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A way in which people and spreadsheets write numbers or dates, other than SQL's own. */
enum Spelling {
    /** 1,234.5 */
    POINT,
    /** 1.234,5 */
    COMMA,
    /** 03/02/2031 and 03.02.2031, for the third of February. */
    DAY_FIRST,
    /** 02/03/2031, for the third of February. */
    MONTH_FIRST;

    private static final String GROUPS =
            "[-+\u2212]?([1-9]\\d{0,2}([%s'\u00A0\u202F]\\d{3})+|\\d+)(%s\\d+)?";
    private static final Pattern POINT_NUMBER = Pattern.compile(GROUPS.formatted(",", "\\."));
    private static final Pattern COMMA_NUMBER = Pattern.compile(GROUPS.formatted(".", ","));

    private static final String YEAR_AND_TIME =
            "(?<year>\\d{4})(,? +(?<hour>\\d\\d?)(?<rest>:[\\d:.]+) ?(?<half>[AP]M)?)?";
    private static final Pattern DIGITS =
            date("(?<first>\\d\\d?)(?<mark>[-/.])(?<second>\\d\\d?)\\k<mark>");
    private static final Pattern DAY_THEN_NAME =
            date("(?<day>\\d\\d?)[- ](?<month>[a-z]{3,9})\\.?,?[- ]");
    private static final Pattern NAME_THEN_DAY =
            date("(?<month>[a-z]{3,9})\\.? (?<day>\\d\\d?),? ");

    /** The value as SQL writes it, or null if it is not spelled this way. */
    @Nullable String standardise(String written) {
        String text = written.strip();
        return switch (this) {
            case POINT -> POINT_NUMBER.matcher(text).matches() ? digits(text, '.') : null;
            case COMMA -> COMMA_NUMBER.matcher(text).matches() ? digits(text, ',') : null;
            case DAY_FIRST, MONTH_FIRST -> standardDate(text);
        };
    }

    private static String digits(String text, char point) {
        StringBuilder plain = new StringBuilder();
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next == point || next == '\u2212') {
                plain.append(next == point ? '.' : '-');
            } else if (next == '-' || next == '+' || Character.isDigit(next)) {
                plain.append(next);
            }
        }
        return plain.toString();
    }

    private @Nullable String standardDate(String text) {
        Matcher parts = DIGITS.matcher(text);
        if (parts.matches()) {
            // Nobody writes the month first with points.
            return this == DAY_FIRST || parts.group("mark").equals(".")
                    ? join(parts, parts.group("second"), parts.group("first"))
                    : join(parts, parts.group("first"), parts.group("second"));
        }
        if (!parts.usePattern(DAY_THEN_NAME).matches()
                && !parts.usePattern(NAME_THEN_DAY).matches()) {
            return null;
        }
        String name = parts.group("month").toUpperCase(Locale.ROOT);
        return Arrays.stream(Month.values())
                .filter(month -> month.name().startsWith(name))
                .map(month -> join(parts, Integer.toString(month.getValue()), parts.group("day")))
                .findFirst()
                .orElse(null);
    }

    private static String join(Matcher parts, String month, String day) {
        String date = parts.group("year") + "-" + month + "-" + day;
        if (parts.group("hour") == null) {
            return date;
        }
        int hour = Integer.parseInt(parts.group("hour"));
        if (parts.group("half") != null) {
            hour = hour % 12 + (parts.group("half").equalsIgnoreCase("PM") ? 12 : 0);
        }
        return date + " " + hour + parts.group("rest");
    }

    private static Pattern date(String dayAndMonth) {
        return Pattern.compile(dayAndMonth + YEAR_AND_TIME, Pattern.CASE_INSENSITIVE);
    }
}
