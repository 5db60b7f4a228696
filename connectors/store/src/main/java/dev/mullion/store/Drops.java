package dev.mullion.store;

import dev.mullion.columnar.UserError;
import dev.mullion.store.CatalogEntry.StoredTable;
import dev.mullion.store.CatalogState.DroppedDatabase;
import dev.mullion.store.CatalogState.DroppedTable;
import dev.mullion.store.activity.Activity;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.lease.LeaseScope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Takes databases and tables out of the catalog, and in the end their files off the disk. */
final class Drops {
    /** After this time a staged table on which nobody holds a lease is that of a killed load. */
    private static final Duration STAGED_TABLES_KEPT = Duration.ofDays(1);

    private final Warehouse warehouse;
    private final CatalogLog catalog;

    Drops(Warehouse warehouse, CatalogLog catalog) {
        this.warehouse = warehouse;
        this.catalog = catalog;
    }

    void sweep() {
        CatalogState now = catalog.read();
        Set<String> live = new HashSet<>(now.storedTables().keySet());
        live.addAll(now.staged().keySet());
        Activity.forgetTables(
                (id, place) ->
                        !live.contains(id) && place.equals(warehouse.directory(id).identity()));
        if (now.dropped().isEmpty()
                && now.droppedDatabases().isEmpty()
                && now.staged().isEmpty()
                && now.doomed().isEmpty()) {
            return;
        }
        long cutoff = warehouse.recycleBin().cutoffMillis();
        long stagedCutoff = warehouse.clock().millis() - STAGED_TABLES_KEPT.toMillis();
        catalog.update(
                state -> {
                    List<String> expired = new ArrayList<>();
                    state.dropped().stream()
                            .filter(table -> table.droppedAtMillis() < cutoff)
                            .forEach(table -> expired.add(table.id()));
                    state.staged()
                            .forEach(
                                    (id, begun) -> {
                                        if (begun < stagedCutoff
                                                && !warehouse.table(id).leases().inUse()) {
                                            expired.add(id);
                                        }
                                    });
                    state.dropped().removeIf(table -> table.droppedAtMillis() < cutoff);
                    state.droppedDatabases()
                            .removeIf(database -> database.droppedAtMillis() < cutoff);
                    state.staged().keySet().removeIf(expired::contains);
                    expired.forEach(state::leaveGroups);
                    return state.doomed().addAll(expired);
                });
        Set<String> removed = new HashSet<>();
        for (String id : catalog.read().doomed()) {

            if (!warehouse.table(id).leases().inUse() && warehouse.deleteFiles(id)) {
                removed.add(id);
            }
        }
        catalog.update(state -> state.doomed().removeAll(removed));
    }

    /** With {@code force} there is no way back. Returns false if there is no such name. */
    boolean drop(TableName name, boolean force) {
        return thenSweep(
                state -> {
                    Optional<String> spelled =
                            state.siblings(name).keySet().stream()
                                    .filter(name.name()::equalsIgnoreCase)
                                    .findFirst();
                    if (state.siblings(name).remove(name.name()) instanceof StoredTable stored) {
                        retire(
                                state,
                                new TableName(name.database(), spelled.orElseThrow()),
                                stored,
                                0,
                                force);
                    }
                    return spelled.isPresent();
                });
    }

    boolean dropDatabase(String name, boolean force) {
        if (name.equalsIgnoreCase(Warehouse.DEFAULT_DATABASE)) {
            throw new UserError(
                    "The database 'default' is where sessions start, and cannot be dropped."
                            + " Drop its tables instead.");
        }
        String spelled = warehouse.findDatabase(name).orElse(name);
        return thenSweep(
                state -> {
                    Database database = state.databases().remove(name);
                    if (database == null) {
                        return false;
                    }
                    database.entries()
                            .forEach(
                                    (table, entry) -> {
                                        if (entry instanceof StoredTable stored) {
                                            retire(
                                                    state,
                                                    new TableName(spelled, table),
                                                    stored,
                                                    database.id(),
                                                    force);
                                        }
                                    });
                    database.entries().values().removeIf(StoredTable.class::isInstance);
                    if (!force) {
                        state.droppedDatabases()
                                .add(
                                        new DroppedDatabase(
                                                spelled, database, warehouse.clock().millis()));
                    }
                    return true;
                });
    }

    private boolean thenSweep(Function<CatalogState, Boolean> drop) {
        boolean dropped = catalog.update(drop);
        warehouse.upkeep().afterDrop();
        return dropped;
    }

    private void retire(
            CatalogState state,
            TableName name,
            StoredTable table,
            long withDatabase,
            boolean force) {
        state.leaveGroups(table.id());
        if (force) {
            LeaseScope.release(table.id());
            state.doomed().add(table.id());
        } else {
            state.dropped()
                    .add(
                            new DroppedTable(
                                    name, table.id(), warehouse.clock().millis(), withDatabase));
        }
    }
}
