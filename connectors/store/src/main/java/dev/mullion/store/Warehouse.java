package dev.mullion.store;

import dev.mullion.columnar.UserError;
import dev.mullion.store.CatalogEntry.StoredTable;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.io.Location;
import dev.mullion.store.partition.DynamicPass;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.upkeep.Settings;
import dev.mullion.store.upkeep.Upkeep;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A directory of databases and tables, which any number of threads and processes may use at once.
 * Names keep their case and match in any case. They live in the catalog file and never in a path.
 */
public final class Warehouse {
    public static final String DEFAULT_DATABASE = "default";

    private final Location root;
    private final Clock clock;
    private final CatalogLog catalog;
    private final Settings settings;
    private final Map<String, Table> tables = new ConcurrentHashMap<>();

    /** What a database was created with. */
    public record DatabaseInfo(String comment, Map<String, String> properties) {}

    /** One step of a RENAME. */
    public record Renaming(TableName from, TableName to) {}

    public Warehouse(Location root, Clock clock) {
        this.root = root;
        this.clock = clock;
        catalog = new CatalogLog(root);
        settings = new Settings(root);
    }

    /** Opens a local directory or an S3 prefix, which is created by the first change. */
    public static Warehouse open(String address) {
        return open(address, Map.of());
    }

    /**
     * @param options how to reach S3, where the environment does not tell
     */
    public static Warehouse open(String address, Map<String, String> options) {
        return open(
                WarehouseAddress.locate(address, options), Clock.system(ZoneId.systemDefault()));
    }

    /**
     * @param clock tells the time, and the zone of a dynamic table that names none
     */
    public static Warehouse open(String address, Clock clock) {
        return open(WarehouseAddress.locate(address, Map.of()), clock);
    }

    private static Warehouse open(Location root, Clock clock) {
        Warehouse warehouse = new Warehouse(root, clock);
        warehouse.catalog.read();
        warehouse.settings.list();
        return warehouse;
    }

    public Location root() {
        return root;
    }

    public Clock clock() {
        return clock;
    }

    public Settings settings() {
        return settings;
    }

    public RecycleBin recycleBin() {
        return new RecycleBin(this, catalog);
    }

    public ColocationGroups colocation() {
        return new ColocationGroups(this, catalog);
    }

    public Upkeep upkeep() {
        return new Upkeep(this);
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
        Database database = Database.empty(Ids.next(), info.comment(), info.properties());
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
                                            old.id(),
                                            info.comment(),
                                            info.properties(),
                                            old.entries(),
                                            old.functions()));
                });
    }

    /**
     * Moves a database and all that it holds to the recycle bin. Returns false if there is none.
     */
    public boolean dropDatabase(String name) {
        return new Drops(this, catalog).dropDatabase(name, false);
    }

    /** Like {@link #dropDatabase}, with no way back. */
    public boolean purgeDatabase(String name) {
        return new Drops(this, catalog).dropDatabase(name, true);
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
        return catalog.update(state -> state.add(name, entry));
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
        return createTable(name, TableMetadata.initial(definition));
    }

    public boolean createTable(TableName name, TableMetadata metadata) {
        checkName(name.name());
        if (entries(name.database()).containsKey(name.name())) {
            return false;
        }
        String id = stageTable(name, metadata).id();
        try {
            return publishTable(id, name);
        } finally {
            discardStaged(id);
        }
    }

    /**
     * Creates a table that does not have its name yet, for a load to fill before anyone sees it.
     */
    public Table stageTable(TableName name, TableMetadata metadata) {
        return new Staging(this, catalog).stage(name, metadata);
    }

    /** Names a staged table. Returns false if the name is taken. A repeated call does nothing. */
    public boolean publishTable(String id, TableName name) {
        return new Staging(this, catalog).publish(id, name);
    }

    /** Removes a staged table, unless it has been published. */
    public void discardStaged(String id) {
        new Staging(this, catalog).discard(id);
    }

    public Table table(TableName name) {
        if (find(name).orElseThrow(() -> unknown(name)) instanceof StoredTable stored) {
            return table(stored.id());
        }
        throw new UserError(
                "'%s' is a view or another connector's table, not a stored table.".formatted(name));
    }

    /** Brings a table's partitions up to date. A load calls it before it takes its snapshot. */
    public void beforeLoad(Table table) {
        DynamicPass.run(table, settings);
    }

    /** ALTER TABLE SET. An empty {@code colocate_with} takes the table out of its group. */
    public void setProperties(TableName name, Map<String, String> properties) {
        new PropertyChange(this, name, properties).commit();
    }

    public List<Table> storedTables() {
        return catalog.read().storedTables().keySet().stream().map(this::table).toList();
    }

    public boolean isDropped(Table table) {
        return catalog.read().hasDropped(table.id());
    }

    public Table table(String id) {
        return tables.computeIfAbsent(
                id, key -> new Table(key, directory(key), clock, new TableListener()));
    }

    /** Drops a view or a table, a stored one to the recycle bin. Returns false if there is none. */
    public boolean drop(TableName name) {
        return new Drops(this, catalog).drop(name, false);
    }

    /** Like {@link #drop}, but a table's files go as soon as nobody reads them. */
    public boolean purge(TableName name) {
        return new Drops(this, catalog).drop(name, true);
    }

    /** Takes the steps in order, and publishes all of them at once. Returns warnings. */
    public List<String> rename(List<Renaming> steps) {
        return new Renames(this, catalog).apply(steps);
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

    static UserError unknown(TableName name) {
        return new UserError(
                "Unknown table '%s'. SHOW TABLES lists those that exist.".formatted(name));
    }

    /** Returns whether all are gone. */
    boolean deleteFiles(String id) {
        tables.remove(id);
        directory(id).deleteQuietly();
        return !directory(id).exists();
    }

    /** The ids of the tables that have files, whether or not the catalog knows them. */
    static Stream<String> tableDirectories(Location root) {
        return root.resolve("tables").list().stream()
                .map(entry -> entry.getPath().getName())
                .filter(name -> name.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"));
    }

    Location directory(String id) {
        return root.resolve("tables").resolve(UUID.fromString(id).toString());
    }

    static void checkName(String name) {
        if (name.isBlank()) {
            throw new UserError("A name cannot be blank.");
        }
    }

    private final class TableListener implements Table.Listener {
        @Override
        public void changing(Table table) {
            if (isDropped(table)) {
                throw new UserError(
                        "The table was dropped while this statement ran, so nothing was changed.");
            }
        }

        @Override
        public void changed(Table table, Supplier<List<DataFile>> added) {
            upkeep().afterChange(table, added);
        }

        @Override
        public String name(Table table) {
            try {
                return Objects.toString(catalog.read().storedTables().get(table.id()), table.id());
            } catch (UserError | UncheckedIOException unreadable) {
                return table.id();
            }
        }
    }
}
