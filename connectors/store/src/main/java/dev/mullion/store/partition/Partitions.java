package dev.mullion.store.partition;

import dev.mullion.columnar.UserError;
import dev.mullion.store.RecycleBin;
import dev.mullion.store.Warehouse;
import dev.mullion.store.colocation.Colocation;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.Ledger;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableMetadata.Partition;
import dev.mullion.store.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The statements on one table's partitions. Each is one commit, for all of its indexes. */
public final class Partitions {
    private final Warehouse warehouse;
    private final TableName name;
    private final Table table;

    /**
     * A row of SHOW PARTITIONS.
     *
     * @param version the snapshot of its newest rows
     * @param versionMillis when its newest file was written, or 0
     * @param rows those that the base index stores, before any merging
     * @param bytes those of all indexes
     */
    public record Info(
            Partition partition,
            String name,
            String range,
            long version,
            long versionMillis,
            long rows,
            long bytes) {}

    public Partitions(Warehouse warehouse, TableName name) {
        this.warehouse = warehouse;
        this.name = name;
        table = warehouse.table(name);
    }

    /** A new table with the partitions that its CREATE TABLE lists. */
    public static TableMetadata initial(
            Warehouse warehouse, TableDefinition definition, List<PartitionSpec> specs) {
        return new Additions(
                        TableMetadata.initial(definition),
                        definition.distribution().buckets(),
                        false,
                        warehouse.settings())
                .add(specs);
    }

    /**
     * @param distribution null for the table's
     * @param properties physical ones, which matter only to a colocation group
     */
    public void add(
            List<PartitionSpec> specs,
            boolean ifNotExists,
            @Nullable Distribution distribution,
            Map<String, String> properties) {
        CatchAll catchAll = new CatchAll();
        table.commit(
                head -> {
                    checkManual(head);
                    int buckets = buckets(head.definition(), distribution);
                    TableMetadata next =
                            new Additions(
                                            head.metadata(),
                                            buckets,
                                            ifNotExists,
                                            warehouse.settings())
                                    .add(specs);
                    Colocation.checkPartition(head, buckets, properties);
                    catchAll.check(head, next);
                    return next.equals(head.metadata())
                            ? Optional.empty()
                            : Optional.of(Table.Change.of(next, head.ledger()));
                });
    }

    /** Without {@code force}, the partitions go to the recycle bin. */
    public void drop(List<String> names, boolean ifExists, boolean force) {
        table.commit(
                head -> {
                    checkManual(head);
                    PartitionSet partitions = new PartitionSet(head.metadata());
                    List<Partition> dropped =
                            names.stream()
                                    .filter(
                                            partition ->
                                                    !ifExists
                                                            || partitions
                                                                    .find(partition)
                                                                    .isPresent())
                                    .map(partition -> existing(head, partition))
                                    .distinct()
                                    .toList();
                    if (dropped.isEmpty()) {
                        return Optional.empty();
                    }
                    dropped.forEach(partitions::remove);
                    List<Partition> recycled = force ? List.of() : dropped;
                    return Optional.of(
                            Table.Change.of(
                                    partitions.metadata(),
                                    head.ledger().recycling(recycled, table.clock().millis())));
                });
    }

    public void rename(String from, String to) {
        table.commit(
                head -> {
                    checkPartitioned(head);
                    PartitionSet partitions = new PartitionSet(head.metadata());
                    Partition old = existing(head, from);
                    partitions.remove(old);
                    partitions.add(named(old, to));
                    return Optional.of(Table.Change.of(partitions.metadata(), head.ledger()));
                });
    }

    public void truncate(List<String> partitions) {
        table.commit(
                head -> {
                    List<DataFile> files =
                            head.metadata().partitionIds(name.name(), partitions).stream()
                                    .flatMap(id -> head.partitionFiles(id).stream())
                                    .toList();
                    return Optional.of(new Table.Change(head.metadata(), List.of(), files));
                });
    }

    /**
     * Brings back the partition of that name that was dropped last, or the one with that id. Empty
     * partitions that are in its way give way to it. Returns warnings.
     */
    public List<String> recover(String partition, OptionalLong id, @Nullable String newName) {
        List<String> warnings = new ArrayList<>();
        CatchAll catchAll = new CatchAll();
        table.commit(
                head -> {
                    warnings.clear();
                    Ledger.Recycled dropped = recycled(head, partition, id);
                    Partition back =
                            newName == null
                                    ? dropped.partition()
                                    : named(dropped.partition(), newName);
                    Colocation.checkPartition(head, back.buckets(), Map.of());
                    PartitionSet partitions = new PartitionSet(head.metadata());
                    for (Partition other : partitions.overlapping(back.bounds())) {
                        checkEmpty(head, other, back);
                        partitions.remove(other);
                        if (!other.bounds().equals(back.bounds())) {
                            warnings.add(
                                    "The empty partition '%s' was in the way, and was dropped."
                                            .formatted(other.name()));
                        }
                    }
                    partitions.add(back);
                    TableMetadata next = partitions.metadata();
                    catchAll.check(head, next);
                    if (new DynamicPass(next, table.clock().instant()).expired().contains(back)) {
                        warnings.add(
                                "By the table's properties partition '%s' has expired, so the next pass will drop it again. Alter them first."
                                        .formatted(back.name()));
                    }
                    return Optional.of(
                            Table.Change.of(next, head.ledger().withoutRecycled(dropped::equals)));
                });
        return warnings;
    }

    public List<Info> list() {
        TableSnapshot head = table.snapshot();
        PartitionColumns values = new PartitionColumns(head.definition());
        return head.metadata().partitions().stream()
                .map(partition -> info(head, partition, values))
                .toList();
    }

    private Info info(TableSnapshot head, Partition partition, PartitionColumns values) {
        List<DataFile> base = head.files(head.metadata().base().id(), partition.id());
        Optional<DataFile> newest = base.stream().max(DataFile.OLDEST_FIRST);
        return new Info(
                partition,
                partition.name().isEmpty() ? name.name() : partition.name(),
                values.cell(partition.bounds()),
                newest.map(DataFile::lastSnapshot).orElse(1L),
                newest.map(file -> table.directory().resolve(file.path()).modifiedMillis())
                        .orElse(0L),
                base.stream().mapToLong(DataFile::rows).sum(),
                head.bytes(partition.id()));
    }

    private Ledger.Recycled recycled(TableSnapshot head, String partition, OptionalLong id) {
        long cutoff = warehouse.recycleBin().cutoffMillis();
        return head.recycled().stream()
                .filter(entry -> entry.droppedAtMillis() >= cutoff)
                .filter(entry -> entry.partition().name().equalsIgnoreCase(partition))
                .filter(entry -> id.isEmpty() || id.getAsLong() == entry.partition().id())
                .reduce((earlier, later) -> later)
                .orElseThrow(
                        () ->
                                RecycleBin.missing(
                                        "partition '%s' of table '%s'".formatted(partition, name),
                                        id));
    }

    private Partition existing(TableSnapshot head, String partition) {
        head.metadata().partitionIds(name.name(), List.of(partition));
        return head.metadata().findPartition(partition).orElseThrow();
    }

    private static Partition named(Partition partition, String name) {
        return new Partition(partition.id(), name, partition.buckets(), partition.bounds());
    }

    private static void checkEmpty(TableSnapshot head, Partition other, Partition back) {
        if (!head.files(head.metadata().base().id(), other.id()).isEmpty()) {
            throw new UserError(
                    "Cannot recover partition '%s': it overlaps partition '%s', which has rows. Drop that one first."
                            .formatted(back.name(), other.name()));
        }
    }

    private static int buckets(TableDefinition table, @Nullable Distribution distribution) {
        if (distribution == null) {
            return table.distribution().buckets();
        }
        List<String> columns = table.distribution().columns();
        if (!distribution.columns().stream()
                .map(table::position)
                .toList()
                .equals(columns.stream().map(table::position).toList())) {
            throw new UserError(
                    "A partition may have its own number of buckets, but not its own distribution columns. Write DISTRIBUTED BY %s."
                            .formatted(
                                    columns.isEmpty()
                                            ? "RANDOM"
                                            : "HASH (" + String.join(", ", columns) + ")"));
        }
        return distribution.auto() ? table.distribution().buckets() : distribution.buckets();
    }

    private void checkPartitioned(TableSnapshot head) {
        if (!head.definition().partitioning().partitioned()) {
            throw new UserError(
                    "Table '%s' is not partitioned. Only a table created with PARTITION BY can have its partitions changed."
                            .formatted(name));
        }
    }

    private void checkManual(TableSnapshot head) {
        checkPartitioned(head);
        if (DynamicRule.of(head.definition()).filter(DynamicRule::enabled).isPresent()) {
            throw new UserError(
                    "Cannot add/drop partition on a Dynamic Partition Table. First run ALTER TABLE %s SET (\"dynamic_partition.enable\" = \"false\")."
                            .formatted(name));
        }
    }
}
