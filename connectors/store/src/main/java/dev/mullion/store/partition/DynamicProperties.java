package dev.mullion.store.partition;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.Partitioning.Unit;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and checks the properties by which a table's partitions come and go. */
final class DynamicProperties {
    static final String RETENTION_COUNT = "partition.retention_count";
    static final String TIME_ZONE = DynamicRule.PREFIX + "time_zone";

    private static final int LAST_DAY_OF_EVERY_MONTH = 28;
    private static final Pattern PERIOD =
            Pattern.compile("\\G\\s*\\[([^,\\]]+),([^,\\]]+)]\\s*(?:,(?!$)|$)");
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
                    .withResolverStyle(ResolverStyle.STRICT);
    private static final Set<String> KNOWN =
            Set.of(
                    "enable",
                    "time_unit",
                    "start",
                    "end",
                    "prefix",
                    "buckets",
                    "create_history_partition",
                    "history_partition_num",
                    "start_day_of_week",
                    "start_day_of_month",
                    "reserved_history_periods",
                    "time_zone",
                    "replication_num",
                    "replication_allocation",
                    "hot_partition_num",
                    "storage_medium",
                    "storage_policy");

    private final TableDefinition table;
    private final Map<String, String> values = new TreeMap<>();

    DynamicProperties(TableDefinition table) {
        this.table = table;
        table.properties()
                .forEach(
                        (key, value) -> {
                            if (key.startsWith(DynamicRule.PREFIX)) {
                                String name = key.substring(DynamicRule.PREFIX.length());
                                if (!KNOWN.contains(name)) {
                                    throw new UserError(
                                            "Unknown property '%s'. Check its spelling, or remove it."
                                                    .formatted(key));
                                }
                                values.put(name, value.strip());
                            }
                        });
    }

    Optional<DynamicRule> rule() {
        boolean enabled = flag("enable", true);
        boolean zoneOnly =
                values.keySet().equals(Set.of("time_zone"))
                        && table.properties().containsKey(RETENTION_COUNT);
        if (values.isEmpty() || zoneOnly || (!enabled && !values.containsKey("time_unit"))) {
            return Optional.empty();
        }
        Unit unit = PeriodNames.unit(required("time_unit"), columnType());
        String prefix = required("prefix");
        if (!prefix.matches("[\\p{L}_][\\p{L}\\p{N}_-]{0,63}")) {
            throw new UserError(
                    "Invalid dynamic partition prefix '%s'. Use letters, digits and _, starting with a letter."
                            .formatted(prefix));
        }
        required("end");
        int start = number("start", DynamicRule.NEVER, DynamicRule.NEVER, -1, "less than 0");
        number("hot_partition_num", 0, 0, Integer.MAX_VALUE, "0 or more");
        positive("replication_num", 1);
        String reserved = values.getOrDefault("reserved_history_periods", "NULL");
        return Optional.of(
                new DynamicRule(
                        enabled,
                        unit,
                        start,
                        first(start),
                        positive("end", 0),
                        prefix,
                        upTo("buckets", table.distribution().buckets(), Distribution.MAX_BUCKETS),
                        DayOfWeek.of(upTo("start_day_of_week", 1, DayOfWeek.values().length)),
                        upTo("start_day_of_month", 1, LAST_DAY_OF_EVERY_MONTH),
                        periods(reserved, unit),
                        reserved,
                        zone()));
    }

    /** How many past partitions an AUTO RANGE table keeps; empty for all. */
    OptionalInt retentionCount() {
        String text = table.properties().getOrDefault(RETENTION_COUNT, "-1").strip();
        if (text.equals("-1")) {
            return OptionalInt.empty();
        }
        if (!text.matches("[1-9][0-9]{0,8}")) {
            throw new UserError(
                    "The property '%s' must be a whole number above 0, or -1 to keep all, not '%s'."
                            .formatted(RETENTION_COUNT, text));
        }
        if (table.partitioning().unit() == null) {
            throw new UserError(
                    "The property '%s' is only for AUTO PARTITION BY RANGE tables. Remove it."
                            .formatted(RETENTION_COUNT));
        }
        return OptionalInt.of(Integer.parseInt(text));
    }

    ZoneId zone() {
        String name = values.getOrDefault("time_zone", "UTC");
        try {
            // To Doris, CST is China Standard Time.
            return ZoneId.of(name, Map.of("CST", "Asia/Shanghai"));
        } catch (DateTimeException e) {
            throw new UserError(
                    "Unknown time zone '%s' in %s. Give a name such as Europe/Oslo, or an offset such as +08:00."
                            .formatted(name, TIME_ZONE),
                    e);
        }
    }

    private SqlType columnType() {
        Partitioning partitioning = table.partitioning();
        if (partitioning.kind() != Partitioning.Kind.RANGE || partitioning.columns().size() != 1) {
            throw new UserError(
                    "Dynamic partitions only support single-column range partition tables. Use PARTITION BY RANGE (column).");
        }
        SqlType type = new PartitionColumns(table).type();
        if (type.kind() == SqlType.Kind.TINYINT || type.kind() == SqlType.Kind.SMALLINT) {
            throw new UserError(
                    "Dynamic partitions need a DATE or DATETIME column, or an INT that holds yyyyMMdd, not a %s."
                            .formatted(type));
        }
        return type;
    }

    private int first(int start) {
        int history =
                "-1".equals(values.get("history_partition_num"))
                        ? 0
                        : positive("history_partition_num", 0);
        if (!flag("create_history_partition", false)) {
            return 0;
        }
        if (start == DynamicRule.NEVER && history == 0) {
            throw new UserError(
                    "Provide start or history_partition_num when dynamic_partition.create_history_partition is true.");
        }
        return history == 0 ? start : Math.max(start, -history);
    }

    private static List<DynamicRule.Period> periods(String text, Unit unit) {
        List<DynamicRule.Period> periods = new ArrayList<>();
        if (text.equalsIgnoreCase("NULL") || text.isEmpty()) {
            return periods;
        }
        Matcher period = PERIOD.matcher(text);
        int read = 0;
        try {
            for (; period.find(); read = period.end()) {
                LocalDateTime from = time(period.group(1).strip(), "00:00:00");
                LocalDateTime last = time(period.group(2).strip(), "23:59:59");
                if (from.isAfter(last)) {
                    throw new UserError(
                            "In dynamic_partition.reserved_history_periods, %s is after %s. Put the earlier one first."
                                    .formatted(period.group(1), period.group(2)));
                }
                periods.add(new DynamicRule.Period(from, last));
            }
        } catch (DateTimeParseException e) {
            throw badPeriods(text, unit);
        }
        if (read < text.length()) {
            throw badPeriods(text, unit);
        }
        return periods;
    }

    private static LocalDateTime time(String text, String timeOfDay) {
        return LocalDateTime.parse(text.contains(" ") ? text : text + " " + timeOfDay, TIME);
    }

    private static UserError badPeriods(String text, Unit unit) {
        String example =
                unit == Unit.HOUR
                        ? "[2030-01-01 00:00:00,2030-01-01 05:00:00]"
                        : "[2030-01-01,2030-01-31]";
        return new UserError(
                "Invalid dynamic_partition.reserved_history_periods '%s'. List periods such as %s, with commas between."
                        .formatted(text, example));
    }

    private String required(String name) {
        String value = values.getOrDefault(name, "");
        if (value.isEmpty()) {
            throw new UserError(
                    "Must assign dynamic_partition.%s properties: a dynamic table needs time_unit, end and prefix."
                            .formatted(name));
        }
        return value;
    }

    private boolean flag(String name, boolean unset) {
        String text = values.getOrDefault(name, Boolean.toString(unset));
        if (!text.matches("(?i)true|false")) {
            throw invalid(name, "true or false");
        }
        return Boolean.parseBoolean(text);
    }

    private int positive(String name, int unset) {
        return number(name, unset, 1, Integer.MAX_VALUE, "greater than 0");
    }

    private int upTo(String name, int unset, int max) {
        return number(name, unset, 1, max, "from 1 to " + max);
    }

    private int number(String name, int unset, int min, int max, String expected) {
        String text = values.get(name);
        if (text == null) {
            return unset;
        }
        if (!text.matches("[-+]?[0-9]{1,18}")) {
            throw invalid(name, "a whole number " + expected);
        }
        long number = Math.max(Long.parseLong(text), Integer.MIN_VALUE);
        if (number < min || number > max) {
            throw invalid(name, expected);
        }
        return (int) number;
    }

    private UserError invalid(String name, String expected) {
        return new UserError(
                "The property dynamic_partition.%s must be %s, not '%s'."
                        .formatted(name, expected, values.get(name)));
    }
}
