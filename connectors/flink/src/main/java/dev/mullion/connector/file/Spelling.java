package dev.mullion.connector.file;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.Normalizer;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.temporal.ChronoUnit;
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
    MONTH_FIRST,
    /** 47882, for the third of February 2031: a spreadsheet's count of days. */
    SERIAL;

    private static final String DIGIT_GROUPS =
            "(?<open>[-+\u2212(])?(?<digits>([1-9]\\d{0,2}((?:%1$s\\d\\d)*%1$s\\d{3}|([%1$s'\u2019\u00A0\u202F ]\\d{3})+)|\\d+)"
                    + "(%2$s\\d+)?(E[-+]?\\d+)?)(?<close>[-)])?";
    private static final Pattern POINT_NUMBER = pattern(DIGIT_GROUPS.formatted(",", "\\."));
    private static final Pattern COMMA_NUMBER = pattern(DIGIT_GROUPS.formatted("\\.", ","));
    private static final Pattern WITH_UNIT =
            Pattern.compile(
                    "([-+(]?)(?:\\p{Lu}{0,2}\\p{Sc}\\h?|\\p{Lu}{3}\\h)?([-+]?\\d(?:[\\d.,'\\h]*\\d)?)"
                            + "(?:\\h?[%\\p{Sc}]|\\h[\\p{L}\u00B0][\\p{L}/\u00B2\u00B3]{0,3})?(\\)?)");

    private static final Pattern CURRENCY =
            Pattern.compile("(?<!\\d\\h?)\\p{Sc}\\h?(?=[-+(\\d])|\\h?\\p{Sc}(?=\\)?\\h*$)");

    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\\.?,? )?";
    private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?";
    private static final String MONTH = "(?<month>[a-z]{3,9})\\.?";
    private static final String YEAR = "(?<year>\\d{4}|\\d\\d)";
    private static final String TIME =
            "(,? +(?<hour>\\d\\d?)(?<rest>:[\\d:.]+)\\h?(?<half>[AP]M)?(?<zone> ?(Z|UTC|GMT|[-+]\\d\\d:?\\d\\d))?)?";
    private static final Pattern DIGITS =
            pattern("(?<first>\\d\\d?)(?<mark>[-/.])(?<second>\\d\\d?)\\k<mark>" + YEAR + TIME);
    private static final Pattern YEAR_FIRST =
            pattern(
                    "(?<year>\\d{4})[-/\u5E74](?<month>\\d\\d?)[-/\u6708](?<day>\\d\\d?)\u65E5?"
                            + TIME);
    private static final Pattern DAY_THEN_NAME =
            pattern(WEEKDAY + DAY + "[- /]?" + MONTH + ",?[- /]?" + YEAR + TIME);
    private static final Pattern NAME_THEN_DAY =
            pattern(WEEKDAY + MONTH + "[- ]" + DAY + ",?[- ]" + YEAR + TIME);
    private static final int FIRST_SHORT_YEAR = 1970;

    /** Before March 1900 spreadsheets count a day that never was, so three digits are the least. */
    private static final Pattern DAY_COUNT = pattern("[1-9]\\d{2,4}(\\.\\d{1,20})?");

    private static final LocalDateTime DAY_ZERO = LocalDateTime.of(1899, 12, 30, 0, 0);
    private static final BigDecimal MILLIS_PER_DAY = BigDecimal.valueOf(86_400_000);

    /** Nothing longer is a number or a date, and patterns are spared it. */
    private static final int MAX_LENGTH = 80;

    /**
     * The value as SQL writes it, or null if it is not spelled this way. Spellings that other text
     * has too, such as 12 345 or 1/2/34, count only if an option asks for them.
     */
    @Nullable String standardise(String written, FileOptions options) {
        if (written.length() > MAX_LENGTH) {
            return null;
        }
        String text = narrow(written.strip());
        return switch (this) {
            case POINT, COMMA -> standardNumber(text, options);
            case DAY_FIRST, MONTH_FIRST -> standardDate(text, options.dates() == this);
            case SERIAL -> DAY_COUNT.matcher(text).matches() ? afterDays(text) : null;
        };
    }

    /** The sign of a currency at either end of an amount, or null. */
    static @Nullable String currency(String text) {
        Matcher sign = CURRENCY.matcher(text);
        return text.length() <= MAX_LENGTH && sign.find()
                ? sign.group().replaceAll("\\h", "")
                : null;
    }

    static String withoutCurrency(String text) {
        return CURRENCY.matcher(text).replaceFirst("");
    }

    /** What to set for a value to be read as a number, or null if no option would help. */
    static @Nullable String numberRemedy(String text) {
        if (POINT.fits(text, "decimal_separator", ".")
                || COMMA.fits(text, "decimal_separator", ",")) {
            return "set the option 'decimal_separator' to '.' or ','";
        }
        return POINT.fits(text, "drop_units", "true") || COMMA.fits(text, "drop_units", "true")
                ? "set the option 'drop_units' to true to read it without its unit"
                : null;
    }

    static @Nullable String dateRemedy(String text) {
        if (SERIAL.fits(text, "date_order", "serial")) {
            return "for a spreadsheet's count of days, set the option 'date_order' to 'serial'";
        }
        return yearRemedy(text);
    }

    static @Nullable String yearRemedy(String text) {
        return DAY_FIRST.fits(text, "date_order", "dmy")
                        && DAY_FIRST.standardise(text, FileOptions.NONE) == null
                ? "for years of two digits, from 1970 to 2069, set the option 'date_order' to 'dmy' or 'mdy'"
                : null;
    }

    private boolean fits(String text, String option, String value) {
        return standardise(text, FileOptions.only(option, value)) != null;
    }

    /** East Asian keyboards give digits and signs of full width. */
    private static String narrow(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) >= '\uFF01') {
                return Normalizer.normalize(text, Normalizer.Form.NFKC);
            }
        }
        return text;
    }

    private @Nullable String standardNumber(String written, FileOptions options) {
        String text = written;
        if (options.dropUnits()) {
            Matcher unit = WITH_UNIT.matcher(written);
            text = unit.matches() ? unit.group(1) + unit.group(2) + unit.group(3) : written;
        }
        Matcher parts = (this == POINT ? POINT_NUMBER : COMMA_NUMBER).matcher(text);
        if (!parts.matches() || (options.numbers() == null && text.indexOf(' ') >= 0)) {
            return null;
        }
        String open = parts.group("open") == null ? "" : parts.group("open");
        String close = parts.group("close") == null ? "" : parts.group("close");
        String sign =
                switch (open + "n" + close) {
                    case "n", "+n" -> open;
                    case "-n", "\u2212n", "(n)", "n-" -> "-";
                    default -> null;
                };
        return sign == null ? null : sign + digits(parts.group("digits"));
    }

    private String digits(String text) {
        char point = this == POINT ? '.' : ',';
        StringBuilder plain = new StringBuilder();
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next == point) {
                plain.append('.');
            } else if (next == '-' || Character.isLetterOrDigit(next)) {
                plain.append(next);
            }
        }
        return plain.toString();
    }

    private @Nullable String standardDate(String text, boolean shortYears) {
        Matcher parts = DIGITS.matcher(text);
        if (parts.matches()) {
            // Nobody writes the month first with points.
            return this == DAY_FIRST || parts.group("mark").equals(".")
                    ? join(parts, parts.group("second"), parts.group("first"), shortYears)
                    : join(parts, parts.group("first"), parts.group("second"), shortYears);
        }
        if (parts.usePattern(YEAR_FIRST).matches()) {
            return join(parts, parts.group("month"), parts.group("day"), shortYears);
        }
        if (!parts.usePattern(DAY_THEN_NAME).matches()
                && !parts.usePattern(NAME_THEN_DAY).matches()) {
            return null;
        }
        String name = parts.group("month").toUpperCase(Locale.ROOT);
        return Arrays.stream(Month.values())
                .filter(month -> month.name().startsWith(name))
                .findFirst()
                .map(month -> join(parts, "" + month.getValue(), parts.group("day"), shortYears))
                .orElse(null);
    }

    private static @Nullable String join(
            Matcher parts, String month, String day, boolean shortYears) {
        String year = parts.group("year");
        if (year.length() == 2) {
            if (!shortYears) {
                return null;
            }
            year =
                    ""
                            + (FIRST_SHORT_YEAR
                                    + Math.floorMod(
                                            Integer.parseInt(year) - FIRST_SHORT_YEAR, 100));
        }
        String date = year + "-" + month + "-" + day;
        if (parts.group("hour") == null) {
            return date;
        }
        int hour = Integer.parseInt(parts.group("hour"));
        if (parts.group("half") != null) {
            if (hour > 12) {
                return null;
            }
            hour = hour % 12 + (parts.group("half").equalsIgnoreCase("PM") ? 12 : 0);
        }
        String zone = parts.group("zone") == null ? "" : parts.group("zone");
        return date + " " + hour + parts.group("rest") + zone;
    }

    private static String afterDays(String count) {
        BigDecimal millis = new BigDecimal(count).multiply(MILLIS_PER_DAY);
        return DAY_ZERO.plus(
                        millis.setScale(0, RoundingMode.HALF_UP).longValue(), ChronoUnit.MILLIS)
                .toString();
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }
}
