package dev.mullion.store;

import dev.mullion.columnar.UserError;
import dev.mullion.store.CatalogEntry.StoredTable;
import dev.mullion.store.CatalogState.DroppedDatabase;
import dev.mullion.store.CatalogState.DroppedTable;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableSnapshot;
import dev.mullion.store.upkeep.Setting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What was dropped and can still be recovered. Databases and tables wait in the catalog, and
 * partitions in their table's {@link Ledger}.
 */
public final class RecycleBin {

    private final Warehouse warehouse;
    private final CatalogLog catalog;

    /** What an entry is. */
    public enum Type {
        DATABASE,
        TABLE,
        PARTITION
    }

    /** One row of SHOW CATALOG RECYCLE BIN. An id that does not apply or is not known is 0. */
    public record Entry(
            Type type,
            String name,
            String database,
            String table,
            long databaseId,
            long tableId,
            long partitionId,
            long droppedAtMillis,
            long bytes) {}

    RecycleBin(Warehouse warehouse, CatalogLog catalog) {
        this.warehouse = warehouse;
        this.catalog = catalog;
    }

    public static UserError missing(String what, OptionalLong id) {
        return new UserError(
                "There is no %s%s in the recycle bin. SHOW CATALOG RECYCLE BIN lists what can be recovered."
                        .formatted(what, id.isPresent() ? " with id " + id.getAsLong() : ""));
    }

    /** What was dropped before this time can no longer be recovered. */
    public long cutoffMillis() {
        return warehouse.clock().millis()
                - 1000 * warehouse.settings().number(Setting.CATALOG_TRASH_EXPIRE_SECOND);
    }

    public List<Entry> entries() {
        CatalogState state = catalog.read();
        long cutoff = cutoffMillis();
        List<Entry> entries = new ArrayList<>();
        for (DroppedTable table : state.dropped()) {
            if (table.droppedAtMillis() >= cutoff) {
                TableName name = table.name();
                long database =
                        table.withDatabase() != 0 ? table.withDatabase() : databaseId(state, name);
                entries.add(
                        new Entry(
                                Type.TABLE,
                                name.name(),
                                name.database(),
                                name.name(),
                                database,
                                Ids.of(table.id()),
                                0,
                                table.droppedAtMillis(),
                                bytes(table.id())));
            }
        }
        for (DroppedDatabase dropped : state.droppedDatabases()) {
            long id = dropped.database().id();
            long bytes =
                    entries.stream()
                            .filter(entry -> entry.databaseId() == id)
                            .mapToLong(Entry::bytes)
                            .sum();
            entries.add(
                    new Entry(
                            Type.DATABASE,
                            dropped.name(),
                            dropped.name(),
                            "",
                            id,
                            0,
                            0,
                            dropped.droppedAtMillis(),
                            bytes));
        }
        state.storedTables()
                .forEach(
                        (id, name) ->
                                entries.addAll(
                                        LeaseScope.call(
                                                () ->
                                                        partitions(
                                                                id,
                                                                name,
                                                                databaseId(state, name)))));
        return entries.stream()
                .filter(entry -> entry.droppedAtMillis() >= cutoff)
                .sorted(Comparator.comparing(Entry::type).thenComparingLong(Entry::droppedAtMillis))
                .toList();
    }

    /**
     * Brings back the table of that name that was dropped last, or the one with that id. Returns
     * warnings.
     */
    public List<String> recoverTable(TableName name, OptionalLong id, @Nullable String newName) {
        TableName target = newName == null ? name : new TableName(name.database(), newName);
        Warehouse.checkName(target.name());
        long cutoff = cutoffMillis();
        catalog.update(
                state -> {
                    DroppedTable table =
                            state.dropped().stream()
                                    .filter(entry -> entry.droppedAtMillis() >= cutoff)
                                    .filter(
                                            entry ->
                                                    entry.name()
                                                                    .database()
                                                                    .equalsIgnoreCase(
                                                                            name.database())
                                                            && entry.name()
                                                                    .name()
                                                                    .equalsIgnoreCase(name.name()))
                                    .filter(
                                            entry ->
                                                    id.isEmpty()
                                                            || id.getAsLong() == Ids.of(entry.id()))
                                    .reduce((earlier, later) -> later)
                                    .orElseThrow(() -> missing("table '%s'".formatted(name), id));
                    if (!state.add(
                            newName == null ? table.name() : target, new StoredTable(table.id()))) {
                        throw new UserError(
                                "Table '%s' already exists. Recover the dropped one AS another name."
                                        .formatted(target));
                    }
                    return state.dropped().remove(table);
                });
        return warehouse.colocation().rejoin(List.of(target));
    }

    /** Like {@link #recoverTable}, for a database and all that was dropped with it. */
    public List<String> recoverDatabase(String name, OptionalLong id, @Nullable String newName) {
        Optional.ofNullable(newName).ifPresent(Warehouse::checkName);
        long cutoff = cutoffMillis();
        List<TableName> tables =
                catalog.update(
                        state ->
                                restore(
                                        state,
                                        state.droppedDatabases().stream()
                                                .filter(
                                                        entry ->
                                                                entry.droppedAtMillis() >= cutoff
                                                                        && entry.name()
                                                                                .equalsIgnoreCase(
                                                                                        name))
                                                .filter(
                                                        entry ->
                                                                id.isEmpty()
                                                                        || id.getAsLong()
                                                                                == entry.database()
                                                                                        .id())
                                                .reduce((earlier, later) -> later)
                                                .orElseThrow(
                                                        () ->
                                                                missing(
                                                                        "database '%s'"
                                                                                .formatted(name),
                                                                        id)),
                                        newName));
        return warehouse.colocation().rejoin(tables);
    }

    /**
     * Forgets the databases and tables whose time is up, and removes the files that nobody reads.
     */
    public void sweep() {
        new Drops(warehouse, catalog).sweep();
    }

    private static List<TableName> restore(
            CatalogState state, DroppedDatabase dropped, @Nullable String newName) {
        String name = Objects.requireNonNullElse(newName, dropped.name());
        if (state.databases().putIfAbsent(name, dropped.database().copy()) != null) {
            throw new UserError(
                    "Database '%s' already exists. Recover the dropped one AS another name."
                            .formatted(name));
        }
        state.droppedDatabases().remove(dropped);
        List<TableName> tables = new ArrayList<>();
        for (DroppedTable table : List.copyOf(state.dropped())) {
            if (table.withDatabase() == dropped.database().id()) {
                TableName restored = new TableName(name, table.name().name());
                state.add(restored, new StoredTable(table.id()));
                state.dropped().remove(table);
                tables.add(restored);
            }
        }
        return tables;
    }

    private List<Entry> partitions(String id, TableName name, long database) {
        TableSnapshot head = warehouse.table(id).snapshot();
        return head.recycled().stream()
                .map(
                        dropped ->
                                new Entry(
                                        Type.PARTITION,
                                        dropped.partition().name(),
                                        name.database(),
                                        name.name(),
                                        database,
                                        Ids.of(id),
                                        dropped.partition().id(),
                                        dropped.droppedAtMillis(),
                                        head.bytes(dropped.partition().id())))
                .toList();
    }

    private long bytes(String table) {
        return LeaseScope.call(
                () ->
                        warehouse.table(table).snapshot().files().stream()
                                .mapToLong(DataFile::bytes)
                                .sum());
    }

    private static long databaseId(CatalogState state, TableName name) {
        return Optional.ofNullable(state.databases().get(name.database()))
                .map(Database::id)
                .orElse(0L);
    }
}
