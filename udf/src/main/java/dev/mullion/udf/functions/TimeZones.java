package dev.mullion.udf.functions;

import dev.mullion.columnar.text.TimeText;
import dev.mullion.udf.rows.Slice;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.apache.flink.table.utils.ThreadLocalCache;
import org.jspecify.annotations.Nullable;

/** Functions of the session's time zone, which the planner passes as the first argument. */
public final class TimeZones {
    private static final ThreadLocalCache<String, ZoneId> ZONES = ThreadLocalCache.of(ZoneId::of);

    /** The last second of the year 9999. */
    private static final long MAX_SECONDS = 253_402_300_799L;

    private TimeZones() {}

    /** Text that names its offset becomes the zone's wall clock. Other text stays as it is. */
    public static Slice textInZone(ZoneId zone, Slice text) {
        long local = TimeText.parseDateTime(text.data(), text.start(), text.length(), zone);
        long utc = TimeText.parseDateTime(text.data(), text.start(), text.length(), ZoneOffset.UTC);
        return local == utc
                ? text
                : Slice.of(TimeText.formatDateTime(local, TimeText.MAX_PRECISION));
    }

    public static long unixTimestamp(ZoneId zone, LocalDateTime time) {
        return Math.max(0, time.atZone(zone).toEpochSecond());
    }

    public static @Nullable Long unixTimestamp(ZoneId zone, String text, String format) {
        LocalDateTime time = DateFormats.strToDate(text, format);
        return time == null ? null : unixTimestamp(zone, time);
    }

    public static @Nullable String fromUnixtime(ZoneId zone, long seconds) {
        return fromUnixtime(zone, seconds, "%Y-%m-%d %T");
    }

    public static @Nullable String fromUnixtime(ZoneId zone, long seconds, String format) {
        return seconds < 0 || seconds > MAX_SECONDS
                ? null
                : DateFormats.dateFormat(
                        LocalDateTime.ofInstant(Instant.ofEpochSecond(seconds), zone), format);
    }

    static ZoneId named(String zone) {
        return ZONES.get(zone);
    }
}
