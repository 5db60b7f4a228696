package dev.mullion.store.partition;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.Bounds;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableMetadata.Partition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The partitions of a table while a change edits them. No two share a name or a row. */
final class PartitionSet {
    private final TableMetadata table;
    private final PartitionColumns values;
    private final Map<Integer, Partition> byId = new TreeMap<>();
    private final Map<String, Partition> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final NavigableMap<List<Long>, Partition> byUpper = new TreeMap<>(Bounds::compare);

    /** The catch-all is listed under the empty tuple. */
    private final Map<List<@Nullable String>, Partition> byTuple = new HashMap<>();

    private int nextId;

    PartitionSet(TableMetadata table) {
        this.table = table;
        values = new PartitionColumns(table.definition());
        nextId = table.nextPartitionId();
        table.partitions().forEach(this::index);
    }

    PartitionColumns values() {
        return values;
    }

    TableMetadata metadata() {
        return table.withPartitions(List.copyOf(byId.values()));
    }

    Optional<Partition> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    Collection<Partition> overlapping(Bounds bounds) {
        if (bounds.ranged()) {
            List<Partition> found = new ArrayList<>();
            for (Partition partition : byUpper.tailMap(bounds.lower(), false).values()) {
                if (!partition.bounds().overlaps(bounds)) {
                    break;
                }
                found.add(partition);
            }
            return found;
        }
        Map<Integer, Partition> found = new TreeMap<>();
        for (List<@Nullable String> tuple : tuples(bounds)) {
            Optional.ofNullable(byTuple.get(tuple))
                    .ifPresent(owner -> found.put(owner.id(), owner));
        }
        return found.values();
    }

    /** The range that ends at {@code upper} and starts where the one below it ends. */
    Bounds below(List<Long> upper) {
        List<Long> lower = byUpper.lowerKey(upper);
        return Bounds.range(
                lower == null ? Collections.nCopies(upper.size(), Bounds.MIN) : lower, upper);
    }

    void create(String name, Bounds bounds, int buckets) {
        add(new Partition(nextId++, name, buckets, bounds));
    }

    void add(Partition partition) {
        conflict(partition.name(), partition.bounds())
                .ifPresent(
                        message -> {
                            throw new UserError(message);
                        });
        index(partition);
    }

    void remove(Partition partition) {
        byId.remove(partition.id());
        byName.remove(partition.name());
        if (partition.bounds().ranged()) {
            byUpper.remove(partition.bounds().upper());
        } else {
            tuples(partition.bounds()).forEach(byTuple::remove);
        }
    }

    /** Why such a partition cannot be added, if it cannot. */
    Optional<String> conflict(String name, Bounds bounds) {
        if (name.isBlank()) {
            return Optional.of("A partition's name cannot be blank.");
        }
        if (byName.containsKey(name)) {
            return Optional.of(
                    "Duplicated named partition '%s': it already exists. Choose another name."
                            .formatted(name));
        }
        if (bounds.ranged() && Bounds.compare(bounds.lower(), bounds.upper()) >= 0) {
            return Optional.of(
                    "The lower values must be smaller than the upper values in partition %s."
                            .formatted(describe(name, bounds)));
        }
        return overlapping(bounds).stream()
                .findFirst()
                .map(
                        other ->
                                "Partition %s is intersected with %s %s. Partitions cannot overlap."
                                        .formatted(
                                                describe(name, bounds),
                                                bounds.ranged() ? "range" : "list",
                                                describe(other.name(), other.bounds())));
    }

    private String describe(String name, Bounds bounds) {
        return ("'" + name + "' " + values.clause(bounds)).strip();
    }

    private void index(Partition partition) {
        byId.put(partition.id(), partition);
        byName.put(partition.name(), partition);
        if (partition.bounds().ranged()) {
            byUpper.put(partition.bounds().upper(), partition);
        } else {
            tuples(partition.bounds()).forEach(tuple -> byTuple.put(tuple, partition));
        }
    }

    private static List<List<@Nullable String>> tuples(Bounds bounds) {
        return bounds.values().isEmpty() ? List.of(List.of()) : bounds.values();
    }
}
