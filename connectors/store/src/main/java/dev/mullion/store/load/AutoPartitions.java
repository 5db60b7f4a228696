package dev.mullion.store.load;

import dev.mullion.store.definition.Bounds;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.table.PartitionValues;
import dev.mullion.store.table.TableMetadata;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;

/** The partitions that a load creates: their bounds and names, and their place in its commit. */
final class AutoPartitions {
    private static final DateTimeFormatter TIME_IN_NAME =
            DateTimeFormatter.ofPattern("uuuuMMddHHmmss", Locale.ROOT);

    /** Doris's limit. Names that are alike up to here are told apart by a number. */
    private static final int MAX_NAME_LENGTH = 50;

    private final TableMetadata table;
    private final List<TableMetadata.Partition> all;
    private final Map<Bounds, TableMetadata.Partition> byBounds = new HashMap<>();
    private final Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    /** The partitions that the writers did not know of. */
    private final List<TableMetadata.Partition> rivals;

    private int nextId;

    /**
     * @param planned the table as the load's writers saw it
     */
    AutoPartitions(TableMetadata table, TableMetadata planned) {
        this.table = table;
        all = new ArrayList<>(table.partitions());
        nextId = table.nextPartitionId();
        all.forEach(this::index);
        Set<Integer> known = planned.livePartitionIds();
        rivals = all.stream().filter(partition -> !known.contains(partition.id())).toList();
    }

    /** The period that holds a value, as far as it lies in a gap between partitions. */
    static Bounds period(
            Partitioning.Unit unit, SqlType type, long value, long gapStart, long gapEnd) {
        LocalDateTime start = unit.floor(PartitionValues.toTime(type, value));
        long lower = PartitionValues.fromTime(type, start);
        // An hour of a DATE column is its whole day.
        long upper = Math.max(value + 1, PartitionValues.fromTime(type, unit.plus(start, 1)));
        return Bounds.range(List.of(Math.max(lower, gapStart)), List.of(Math.min(upper, gapEnd)));
    }

    /** Doris's name for a range of the first column's type, or for one tuple. */
    static String name(SqlType type, Bounds bounds) {
        if (bounds.ranged()) {
            long lower = Math.max(bounds.lower().get(0), LongRange.of(type).min());
            return "p" + TIME_IN_NAME.format(PartitionValues.toTime(type, lower));
        }
        StringBuilder text = new StringBuilder();
        bounds.values()
                .get(0)
                .forEach(value -> text.append(value == null ? "X" : value + value.length()));
        StringBuilder name = new StringBuilder(text.charAt(0) == '-' ? "p_" : "p");
        text.codePoints()
                .limit(MAX_NAME_LENGTH)
                .forEach(
                        point ->
                                name.append(
                                        point < 128 && Character.isLetterOrDigit(point)
                                                ? Character.toString(point)
                                                : Integer.toHexString(point)));
        return name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH));
    }

    /**
     * The id for a partition that a writer made up: that of one which takes its rows in the same
     * buckets, or a new one. It is empty if a rival's partition is in the way.
     */
    OptionalInt place(TableMetadata.Partition wanted) {
        Bounds bounds = wanted.bounds();
        TableMetadata.Partition found = byBounds.get(bounds);
        if (found == null) {
            found =
                    rivals.stream()
                            .filter(
                                    rival ->
                                            rival.bounds().overlaps(bounds)
                                                    || rival.bounds().equals(Bounds.REST))
                            .findFirst()
                            .orElse(null);
        }
        if (found == null) {
            String name = wanted.name();
            for (int suffix = nextId; names.contains(name); suffix++) {
                name = wanted.name() + "_" + suffix;
            }
            found = new TableMetadata.Partition(nextId++, name, wanted.buckets(), bounds);
            all.add(found);
            index(found);
        }
        return found.buckets() == wanted.buckets() && covers(found.bounds(), bounds)
                ? OptionalInt.of(found.id())
                : OptionalInt.empty();
    }

    /** The table with the partitions that were placed. */
    TableMetadata metadata() {
        return all.size() == table.partitions().size() ? table : table.withPartitions(all);
    }

    private void index(TableMetadata.Partition partition) {
        byBounds.put(partition.bounds(), partition);
        names.add(partition.name());
    }

    /** The bounds overlap, and a list's inner ones are a single tuple. */
    private static boolean covers(Bounds outer, Bounds inner) {
        return Bounds.compare(outer.lower(), inner.lower()) <= 0
                && Bounds.compare(outer.upper(), inner.upper()) >= 0;
    }
}
