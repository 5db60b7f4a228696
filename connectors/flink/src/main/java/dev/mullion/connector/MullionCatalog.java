package dev.mullion.connector;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.schema.InformationSchema;
import dev.mullion.connector.source.Scannable;
import dev.mullion.store.CatalogEntry;
import dev.mullion.store.Warehouse;
import dev.mullion.store.account.Login;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.upkeep.Caretaker;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogDatabaseImpl;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.exceptions.DatabaseAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotEmptyException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.TableAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.catalog.stats.CatalogTableStatistics;

/** Shows a warehouse to Flink. */
public final class MullionCatalog extends UserFunctionCatalog {
    private Lease caretaker = Lease.NONE;
    private Login viewer;

    public MullionCatalog(String name, Warehouse warehouse) {
        super(name, warehouse);
        this.viewer = Login.owner(warehouse);
    }

    /**
     * Leaves out of all lists what this user may not read. To look a name up is checked by the
     * planner.
     */
    public void showTo(Login user) {
        viewer = user;
    }

    public InformationSchema informationSchema() {
        return new InformationSchema(warehouse, viewer);
    }

    public Warehouse warehouse() {
        return warehouse;
    }

    /** While the catalog is open, this process looks after the warehouse in the background. */
    @Override
    public void open() {
        close();
        caretaker = Caretaker.start(warehouse);
    }

    @Override
    public void close() {
        caretaker.close();
    }

    @Override
    public List<String> listDatabases() {
        return informationSchema().databases();
    }

    @Override
    public boolean databaseExists(String name) {
        return InformationSchema.isNamed(name) || warehouse.findDatabase(name).isPresent();
    }

    @Override
    public CatalogDatabase getDatabase(String name) throws DatabaseNotExistException {
        if (InformationSchema.isNamed(name)) {
            return new CatalogDatabaseImpl(Map.of(), "");
        }
        Warehouse.DatabaseInfo info = warehouse.databaseInfo(existing(name));
        return new CatalogDatabaseImpl(info.properties(), info.comment());
    }

    @Override
    public void createDatabase(String name, CatalogDatabase database, boolean ignoreIfExists)
            throws DatabaseAlreadyExistException {
        boolean created =
                !InformationSchema.isNamed(name) && warehouse.createDatabase(name, info(database));
        if (!created && !ignoreIfExists) {
            throw new DatabaseAlreadyExistException(getName(), name);
        }
    }

    @Override
    public void alterDatabase(String name, CatalogDatabase database, boolean ignoreIfNotExists)
            throws DatabaseNotExistException {
        if (databaseExists(name) || !ignoreIfNotExists) {
            warehouse.alterDatabase(existing(name), info(database));
        }
    }

    @Override
    public void dropDatabase(String name, boolean ignoreIfNotExists, boolean cascade)
            throws DatabaseNotExistException, DatabaseNotEmptyException {
        InformationSchema.refuseChange(name);
        if (!cascade
                && databaseExists(name)
                && !(warehouse.entries(name).isEmpty() && listFunctions(name).isEmpty())) {
            throw new DatabaseNotEmptyException(getName(), name);
        }
        if (!warehouse.dropDatabase(name) && !ignoreIfNotExists) {
            throw new DatabaseNotExistException(getName(), name);
        }
    }

    @Override
    public List<String> listTables(String database) throws DatabaseNotExistException {
        return InformationSchema.isNamed(database)
                ? InformationSchema.tableNames()
                : visible(database, CatalogEntry.class);
    }

    @Override
    public List<String> listViews(String database) throws DatabaseNotExistException {
        return InformationSchema.isNamed(database)
                ? List.of()
                : visible(database, CatalogEntry.View.class);
    }

    private List<String> visible(String database, Class<? extends CatalogEntry> kind)
            throws DatabaseNotExistException {
        return warehouse.entries(existing(database)).entrySet().stream()
                .filter(
                        entry ->
                                kind.isInstance(entry.getValue())
                                        && viewer.sees(
                                                new TableName(database, entry.getKey()),
                                                entry.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    @Override
    public boolean tableExists(ObjectPath path) {
        return systemTable(path).isPresent() || warehouse.find(name(path)).isPresent();
    }

    @Override
    public CatalogBaseTable getTable(ObjectPath path) throws TableNotExistException {
        Optional<Scannable> system = systemTable(path);
        return system.isPresent()
                ? ProvidedTable.of(system.get())
                : CatalogEntries.toFlink(warehouse, name(path), entry(path));
    }

    @Override
    public CatalogTableStatistics getTableStatistics(ObjectPath path)
            throws TableNotExistException {
        if (systemTable(path).isEmpty() && entry(path) instanceof CatalogEntry.StoredTable stored) {
            long rows = SnapshotPins.snapshot(warehouse.table(stored.id())).rowCount();
            return new CatalogTableStatistics(rows, -1, -1, -1);
        }
        return CatalogTableStatistics.UNKNOWN;
    }

    @Override
    public void createTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfExists)
            throws TableAlreadyExistException, DatabaseNotExistException {
        existing(path.getDatabaseName());
        boolean created =
                CatalogEntries.asksForStoredTable(table)
                        ? warehouse.createTable(
                                name(path),
                                CatalogEntries.toDefinition((ResolvedCatalogTable) table))
                        : warehouse.create(name(path), CatalogEntries.toEntry(table));
        if (!created && !ignoreIfExists) {
            throw new TableAlreadyExistException(getName(), path);
        }
    }

    @Override
    public void alterTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfNotExists)
            throws TableNotExistException {
        if (present(path, ignoreIfNotExists)
                && (CatalogEntries.asksForStoredTable(table)
                        || !warehouse.replace(name(path), CatalogEntries.toEntry(table)))) {
            throw new UserError(
                    "Flink's ALTER can only redefine a view or another connector's table as the same kind, which '%s' is not."
                            .formatted(name(path)));
        }
    }

    @Override
    public void renameTable(ObjectPath path, String newName, boolean ignoreIfNotExists)
            throws TableNotExistException {
        if (present(path, ignoreIfNotExists)) {
            warehouse.rename(
                    List.of(
                            new Warehouse.Renaming(
                                    name(path), new TableName(path.getDatabaseName(), newName))));
        }
    }

    @Override
    public void dropTable(ObjectPath path, boolean ignoreIfNotExists)
            throws TableNotExistException {
        InformationSchema.refuseChange(path.getDatabaseName());
        if (!warehouse.drop(name(path)) && !ignoreIfNotExists) {
            throw new TableNotExistException(getName(), path);
        }
    }

    private boolean present(ObjectPath path, boolean ignoreIfNotExists)
            throws TableNotExistException {
        InformationSchema.refuseChange(path.getDatabaseName());
        boolean exists = tableExists(path);
        if (!exists && !ignoreIfNotExists) {
            throw new TableNotExistException(getName(), path);
        }
        return exists;
    }

    private CatalogEntry entry(ObjectPath path) throws TableNotExistException {
        return warehouse
                .find(name(path))
                .orElseThrow(() -> new TableNotExistException(getName(), path));
    }

    private Optional<Scannable> systemTable(ObjectPath path) {
        return InformationSchema.isNamed(path.getDatabaseName())
                ? informationSchema().table(path.getObjectName())
                : Optional.empty();
    }

    private static Warehouse.DatabaseInfo info(CatalogDatabase database) {
        return new Warehouse.DatabaseInfo(
                Objects.requireNonNullElse(database.getComment(), ""), database.getProperties());
    }

    private static TableName name(ObjectPath path) {
        return new TableName(path.getDatabaseName(), path.getObjectName());
    }
}
