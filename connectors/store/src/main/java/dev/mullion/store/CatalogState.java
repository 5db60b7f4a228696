package dev.mullion.store;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.io.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Every name in a warehouse. A change edits a {@link #copy} and publishes that.
 *
 * @param staged for each table that is being filled and has no name yet, when it was begun
 */
record CatalogState(
        int formatVersion,
        SortedMap<String, Database> databases,
        SortedMap<String, Long> staged,
        List<DroppedTable> dropped) {

    /** A table whose files are kept for a while after DROP. */
    record DroppedTable(TableName name, String id, long droppedAtMillis) {}

    CatalogState {
        databases = Database.ignoringCase(databases);
        databases.replaceAll((name, database) -> database.copy());
        staged = new TreeMap<>(staged);
        dropped = new ArrayList<>(dropped);
    }

    static CatalogState initial() {
        return new CatalogState(
                Json.FORMAT_VERSION,
                new TreeMap<>(Map.of(Warehouse.DEFAULT_DATABASE, Database.empty("", Map.of()))),
                new TreeMap<>(),
                List.of());
    }

    CatalogState copy() {
        return new CatalogState(Json.FORMAT_VERSION, databases, staged, dropped);
    }

    /**
     * Forgets the tables dropped, or staged by a load that was killed, before then. Gives their
     * ids.
     */
    List<String> forgetBefore(long millis) {
        List<String> ids =
                Stream.concat(
                                dropped.stream()
                                        .filter(table -> table.droppedAtMillis() < millis)
                                        .map(DroppedTable::id),
                                staged.keySet().stream()
                                        .filter(id -> staged.getOrDefault(id, millis) < millis))
                        .toList();
        dropped.removeIf(table -> table.droppedAtMillis() < millis);
        staged.values().removeIf(begun -> begun < millis);
        return ids;
    }

    Database database(String name) {
        Database database = databases.get(name);
        if (database == null) {
            throw new UserError(
                    "Unknown database '%s'. SHOW DATABASES lists those that exist."
                            .formatted(name));
        }
        return database;
    }

    /** The entries beside this name; none if its database does not exist. */
    Map<String, CatalogEntry> siblings(TableName name) {
        Database database = databases.get(name.database());
        return database == null ? new TreeMap<>() : database.entries();
    }
}
