package dev.mullion.store;

import dev.mullion.columnar.UserError;
import dev.mullion.store.colocation.GroupSchema;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.io.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Every name in a warehouse. A change edits a {@link #copy} and publishes that.
 *
 * @param staged for each table that is being filled and has no name yet, when it was begun
 * @param dropped the tables of the recycle bin, in the order of their dropping
 * @param doomed the tables whose files go as soon as nobody reads them
 * @param members the tables of all colocation groups, by their tickets
 */
record CatalogState(
        int formatVersion,
        SortedMap<String, Database> databases,
        SortedMap<String, Long> staged,
        List<DroppedTable> dropped,
        List<DroppedDatabase> droppedDatabases,
        Set<String> doomed,
        SortedMap<String, Member> members) {

    /**
     * @param withDatabase the id of the database whose DROP took it along, or 0
     */
    record DroppedTable(TableName name, String id, long droppedAtMillis, long withDatabase) {}

    /**
     * @param database all that it held but its stored tables, which are listed by themselves
     */
    record DroppedDatabase(String name, Database database, long droppedAtMillis) {}

    /**
     * @param database the id of the group's database, or 0 for a global group
     */
    record Member(
            String table,
            long database,
            String group,
            long groupId,
            GroupSchema schema,
            long sinceMillis) {}

    CatalogState {
        databases = Database.ignoringCase(databases);
        databases.replaceAll((name, database) -> database.copy());
        staged = new TreeMap<>(staged);
        dropped = new ArrayList<>(dropped);
        droppedDatabases = new ArrayList<>(droppedDatabases);
        doomed = new TreeSet<>(doomed);
        members = new TreeMap<>(members);
    }

    static CatalogState initial() {
        return new CatalogState(
                Json.FORMAT_VERSION,
                new TreeMap<>(Map.of(Warehouse.DEFAULT_DATABASE, Database.empty(1, "", Map.of()))),
                new TreeMap<>(),
                List.of(),
                List.of(),
                Set.of(),
                new TreeMap<>());
    }

    CatalogState copy() {
        return new CatalogState(
                Json.FORMAT_VERSION, databases, staged, dropped, droppedDatabases, doomed, members);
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

    /** Returns false if the name is taken. */
    boolean add(TableName name, CatalogEntry entry) {
        return database(name.database()).entries().putIfAbsent(name.name(), entry) == null;
    }

    /** The names of the stored tables, by their ids. */
    Map<String, TableName> storedTables() {
        Map<String, TableName> names = new LinkedHashMap<>();
        databases.forEach(
                (database, content) ->
                        content.entries()
                                .forEach(
                                        (name, entry) -> {
                                            if (entry instanceof CatalogEntry.StoredTable stored) {
                                                names.put(
                                                        stored.id(), new TableName(database, name));
                                            }
                                        }));
        return names;
    }

    boolean hasDropped(String table) {
        return doomed.contains(table)
                || dropped.stream().anyMatch(entry -> entry.id().equals(table));
    }

    void leaveGroups(String table) {
        members.values().removeIf(member -> member.table().equals(table));
    }
}
