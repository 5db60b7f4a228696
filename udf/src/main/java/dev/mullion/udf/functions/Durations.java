package dev.mullion.udf.functions;

import static java.util.Objects.requireNonNull;

import dev.mullion.udf.rows.Slice;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spans of whole seconds, as text such as -49:30:00, because a TIME holds only a time of day. */
public final class Durations {
    private static final Pattern SPAN = Pattern.compile("(-?)(\\d{1,12}):([0-5]?\\d):([0-5]?\\d)");

    private Durations() {}

    public static String secToTime(long seconds) {
        return String.format(
                Locale.ROOT,
                "%s%02d:%02d:%02d",
                seconds < 0 ? "-" : "",
                Math.abs(seconds / 3600),
                Math.abs(seconds / 60 % 60),
                Math.abs(seconds % 60));
    }

    /** Takes a span, a time of day, or a date and time. */
    public static @Nullable Long timeToSec(Slice text) {
        Matcher span = SPAN.matcher(text.toString());
        if (span.matches()) {
            long seconds =
                    Long.parseLong(span.group(2)) * 3600
                            + Long.parseLong(span.group(3)) * 60
                            + Long.parseLong(span.group(4));
            return span.group(1).isEmpty() ? seconds : -seconds;
        }
        LocalTime time = Conversions.textToTime(text, 6, ZoneOffset.UTC);
        return time == null ? null : Long.valueOf(time.toSecondOfDay());
    }

    /** Takes two spans or times of day, or two dates and times. */
    public static @Nullable String timediff(Slice later, Slice earlier) {
        if (SPAN.matcher(later.toString()).matches()
                && SPAN.matcher(earlier.toString()).matches()) {
            return secToTime(requireNonNull(timeToSec(later)) - requireNonNull(timeToSec(earlier)));
        }
        LocalDateTime end = Conversions.textToDatetime(later, 6, ZoneOffset.UTC);
        LocalDateTime start = Conversions.textToDatetime(earlier, 6, ZoneOffset.UTC);
        return end == null || start == null
                ? null
                : secToTime(ChronoUnit.SECONDS.between(start, end));
    }
}
