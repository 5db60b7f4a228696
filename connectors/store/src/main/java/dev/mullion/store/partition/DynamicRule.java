package dev.mullion.store.partition;

import dev.mullion.store.definition.Partitioning.Unit;
import dev.mullion.store.definition.TableDefinition;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table's {@code dynamic_partition.*} properties, checked. Offsets count periods from now.
 *
 * @param start the offset before which partitions expire, or {@link #NEVER}
 * @param first the offset of the earliest partition to create
 * @param end that of the latest
 */
public record DynamicRule(
        boolean enabled,
        Unit unit,
        int start,
        int first,
        int end,
        String prefix,
        int buckets,
        DayOfWeek dayOfWeek,
        int dayOfMonth,
        List<Period> reserved,
        String reservedText,
        ZoneId zone) {
    public static final String PREFIX = "dynamic_partition.";
    public static final int NEVER = Integer.MIN_VALUE;

    /** A span of the table's local time. A partition's lacks its end, and a reserved one has it. */
    public record Period(LocalDateTime from, LocalDateTime to) {}

    /** Empty if the table has no rule. Fails if its properties are wrong. */
    public static Optional<DynamicRule> of(TableDefinition table) {
        return new DynamicProperties(table).rule();
    }

    /** The StartOf cell of SHOW DYNAMIC PARTITION TABLES. */
    public String startOf() {
        if (unit != Unit.MONTH) {
            return unit == Unit.WEEK ? dayOfWeek.name() : "N/A";
        }
        return dayOfMonth
                + switch (dayOfMonth) {
                    case 1, 21 -> "st";
                    case 2, 22 -> "nd";
                    case 3, 23 -> "rd";
                    default -> "th";
                };
    }

    /** The periods that should have a partition. One of them always holds the present moment. */
    List<Period> wanted(Instant now) {
        LocalDateTime from = Collections.min(boundaries(now, first));
        if (from.isAfter(LocalDateTime.ofInstant(now, zone))) {
            from = unit.plus(from, -1);
        }
        LocalDateTime last = Collections.max(boundaries(now, end));
        return Stream.iterate(from, time -> !time.isAfter(last), time -> unit.plus(time, 1))
                .filter(time -> time.getYear() >= 0 && time.getYear() < 9999)
                .map(time -> new Period(time, unit.plus(time, 1)))
                .toList();
    }

    /** The time at or before which a partition must end to have expired. */
    Optional<LocalDateTime> expiry(Instant now) {
        // No type reaches back so far, and the calendar would overflow.
        long beyondAnyDate = unit == Unit.YEAR ? -10_000 : -100_000_000;
        return start < beyondAnyDate
                ? Optional.empty()
                : Optional.of(Collections.min(boundaries(now, start)))
                        .filter(time -> time.getYear() >= 0);
    }

    String name(Period period) {
        return prefix + PeriodNames.of(unit, period.from(), DayOfWeek.SUNDAY);
    }

    /** Where a period starts. When the clocks change, hours by the wall and as lived differ. */
    private List<LocalDateTime> boundaries(Instant now, int offset) {
        LocalDateTime local = LocalDateTime.ofInstant(now, zone);
        LocalDateTime current =
                switch (unit) {
                    case WEEK -> unit.floor(local).with(dayOfWeek);
                    case MONTH ->
                            unit.floor(local.minusDays(dayOfMonth - 1)).withDayOfMonth(dayOfMonth);
                    default -> unit.floor(local);
                };
        LocalDateTime byWall = unit.plus(current, offset);
        return unit == Unit.HOUR
                ? List.of(byWall, unit.floor(now.atZone(zone).plusHours(offset).toLocalDateTime()))
                : List.of(byWall);
    }
}
