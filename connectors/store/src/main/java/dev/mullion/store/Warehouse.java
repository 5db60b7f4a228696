package dev.mullion.store;

import dev.mullion.columnar.UserError;
import dev.mullion.store.CatalogEntry.StoredTable;
import dev.mullion.store.CatalogState.DroppedTable;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.io.Location;
import dev.mullion.store.load.Defaults;
import dev.mullion.store.table.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * A directory of databases and tables, which any number of threads and processes may use at once.
 * Names keep their case and match in any case. They live in the catalog file and never in a path.
 */
public final class Warehouse {
    public static final String DEFAULT_DATABASE = "default";

    private static final Duration DROPPED_TABLES_KEPT = Duration.ofDays(3);

    private final Location root;
    private final Clock clock;
    private final CatalogLog catalog;
    private final Map<String, Table> tables = new ConcurrentHashMap<>();

    /** What a database was created with. */
    public record DatabaseInfo(String comment, Map<String, String> properties) {}

    /** One step of a RENAME. */
    public record Renaming(TableName from, TableName to) {}

    public Warehouse(Location root, Clock clock) {
        this.root = root;
        this.clock = clock;
        catalog = new CatalogLog(root.resolve("catalog"));
    }

    /** Opens a local directory, which is created by the first change. */
    public static Warehouse open(String directory) {
        String local = directory.replaceFirst("^file:(//)?", "");
        if (local.matches("[A-Za-z][A-Za-z0-9+.-]*://.*") || Files.isRegularFile(Path.of(local))) {
            throw new UserError(
                    "The warehouse '%s' must be a directory on a local or mounted disk."
                            .formatted(directory));
        }
        Warehouse warehouse = new Warehouse(Location.local(Path.of(local)), Clock.systemUTC());
        warehouse.catalog.read();
        return warehouse;
    }

    public Location root() {
        return root;
    }

    public Clock clock() {
        return clock;
    }

    public List<String> databases() {
        return List.copyOf(catalog.read().databases().keySet());
    }

    /** The name as it was spelled at CREATE DATABASE. */
    public Optional<String> findDatabase(String name) {
        return databases().stream().filter(name::equalsIgnoreCase).findFirst();
    }

    public DatabaseInfo databaseInfo(String name) {
        Database database = catalog.read().database(name);
        return new DatabaseInfo(database.comment(), database.properties());
    }

    /** Returns false if the database exists. */
    public boolean createDatabase(String name) {
        return createDatabase(name, new DatabaseInfo("", Map.of()));
    }

    public boolean createDatabase(String name, DatabaseInfo info) {
        checkName(name);
        Database database = Database.empty(info.comment(), info.properties());
        return catalog.update(state -> state.databases().putIfAbsent(name, database) == null);
    }

    public void alterDatabase(String name, DatabaseInfo info) {
        catalog.update(
                state -> {
                    Database old = state.database(name);
                    return state.databases()
                            .put(
                                    name,
                                    new Database(
                                            info.comment(),
                                            info.properties(),
                                            old.entries(),
                                            old.functions()));
                });
    }

    /** Drops a database with all that it holds. Returns false if there is none. */
    public boolean dropDatabase(String name) {
        if (name.equalsIgnoreCase(DEFAULT_DATABASE)) {
            throw new UserError(
                    "The database 'default' is where sessions start, and cannot be dropped."
                            + " Drop its tables instead.");
        }
        return remove(
                state -> {
                    Database database = state.databases().remove(name);
                    if (database == null) {
                        return false;
                    }
                    database.entries()
                            .forEach(
                                    (key, entry) -> retire(state, new TableName(name, key), entry));
                    return true;
                });
    }

    public SortedMap<String, CatalogEntry> entries(String database) {
        return Collections.unmodifiableSortedMap(catalog.read().database(database).entries());
    }

    public Optional<CatalogEntry> find(TableName name) {
        return Optional.ofNullable(catalog.read().siblings(name).get(name.name()));
    }

    /** Adds a view or a connector table. Returns false if the name is taken. */
    public boolean create(TableName name, CatalogEntry entry) {
        checkName(name.name());
        return catalog.update(state -> add(state, name, entry));
    }

    /** Redefines a view or a connector table. Returns false if there is none of that kind. */
    public boolean replace(TableName name, CatalogEntry entry) {
        return catalog.update(
                state -> {
                    CatalogEntry old = state.siblings(name).get(name.name());
                    return old != null
                            && old.getClass() == entry.getClass()
                            && state.siblings(name).put(name.name(), entry) != null;
                });
    }

    /** Returns false if the name is taken. */
    public boolean createTable(TableName name, TableDefinition definition) {
        checkName(name.name());
        if (entries(name.database()).containsKey(name.name())) {
            return false;
        }
        String id = stageTable(definition).id();
        try {
            return publishTable(id, name);
        } finally {
            discardStaged(id);
        }
    }

    /** Creates a table with no name, for a load to fill before anyone can see it. */
    public Table stageTable(TableDefinition definition) {
        Defaults.check(definition);
        String id = UUID.randomUUID().toString();
        catalog.update(state -> state.staged().put(id, clock.millis()));
        Table table = table(id);
        table.create(definition);
        return table;
    }

    /** Names a staged table. Returns false if the name is taken. A repeated call does nothing. */
    public boolean publishTable(String id, TableName name) {
        checkName(name.name());
        StoredTable entry = new StoredTable(id);
        return catalog.update(
                state ->
                        state.staged().containsKey(id)
                                ? add(state, name, entry) && state.staged().remove(id) != null
                                : entry.equals(state.siblings(name).get(name.name())));
    }

    /** Removes a staged table, unless it has been published. */
    public void discardStaged(String id) {
        if (catalog.update(state -> state.staged().remove(id) != null)) {
            deleteFiles(id);
        }
    }

    public Table table(TableName name) {
        if (find(name).orElseThrow(() -> unknown(name)) instanceof StoredTable stored) {
            return table(stored.id());
        }
        throw new UserError(
                "'%s' is a view or another connector's table, not a stored table.".formatted(name));
    }

    /** Brings a table's partitions up to date. A load calls it before it takes its snapshot. */
    public void beforeLoad(Table table) {}

    public Table table(String id) {
        return tables.computeIfAbsent(
                id, key -> new Table(key, directory(key), clock, (table, added) -> {}));
    }

    /** Drops a table of any kind or a view. Returns false if there is none. */
    public boolean drop(TableName name) {
        return remove(
                state -> {
                    CatalogEntry entry = state.siblings(name).remove(name.name());
                    if (entry != null) {
                        retire(state, name, entry);
                    }
                    return entry != null;
                });
    }

    /** Like {@link #drop}, but removes a table's files at once, even under a running query. */
    public boolean purge(TableName name) {
        Optional<CatalogEntry> entry =
                catalog.update(
                        state -> Optional.ofNullable(state.siblings(name).remove(name.name())));
        if (entry.orElse(null) instanceof StoredTable stored) {
            deleteFiles(stored.id());
        }
        return entry.isPresent();
    }

    /** Takes the steps in order, and publishes all of them at once. */
    public void rename(List<Renaming> steps) {
        steps.forEach(step -> checkName(step.to().name()));
        catalog.update(
                state -> {
                    for (Renaming step : steps) {
                        CatalogEntry entry = state.siblings(step.from()).remove(step.from().name());
                        if (entry == null) {
                            throw unknown(step.from());
                        }
                        if (!add(state, step.to(), entry)) {
                            throw taken(step.to());
                        }
                    }
                    return steps;
                });
    }

    public SortedMap<String, StoredFunction> functions(String database) {
        return Collections.unmodifiableSortedMap(catalog.read().database(database).functions());
    }

    /** Edits the functions of a database in one step. The edit may be run more than once. */
    public <T> T editFunctions(String database, Function<Map<String, StoredFunction>, T> edit) {
        return catalog.update(state -> edit.apply(state.database(database).functions()));
    }

    public static UserError taken(TableName name) {
        return new UserError(
                "Table '%s' already exists. Drop it, or choose another name.".formatted(name));
    }

    private static UserError unknown(TableName name) {
        return new UserError(
                "Unknown table '%s'. SHOW TABLES lists those that exist.".formatted(name));
    }

    private static boolean add(CatalogState state, TableName name, CatalogEntry entry) {
        return state.database(name.database()).entries().putIfAbsent(name.name(), entry) == null;
    }

    private void retire(CatalogState state, TableName name, CatalogEntry entry) {
        if (entry instanceof StoredTable stored) {
            state.dropped().add(new DroppedTable(name, stored.id(), clock.millis()));
            tables.remove(stored.id());
        }
    }

    /** Makes a change that drops something, and with it lets go of what has long had no name. */
    private boolean remove(Function<CatalogState, Boolean> edit) {
        long cutoff = clock.millis() - DROPPED_TABLES_KEPT.toMillis();
        List<String> expired = new ArrayList<>();
        boolean removed =
                catalog.update(
                        state -> {
                            expired.clear();
                            expired.addAll(state.forgetBefore(cutoff));
                            return edit.apply(state);
                        });
        expired.forEach(this::deleteFiles);
        return removed;
    }

    private void deleteFiles(String id) {
        tables.remove(id);
        directory(id).deleteQuietly();
    }

    private Location directory(String id) {
        return root.resolve("tables").resolve(UUID.fromString(id).toString());
    }

    private static void checkName(String name) {
        if (name.isBlank()) {
            throw new UserError("A name cannot be blank.");
        }
    }
}
