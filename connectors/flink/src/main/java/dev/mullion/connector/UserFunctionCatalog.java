package dev.mullion.connector;

import dev.mullion.connector.schema.InformationSchema;
import dev.mullion.store.StoredFunction;
import dev.mullion.store.Warehouse;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.catalog.CatalogFunction;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.FunctionAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.FunctionNotExistException;

/** The part of {@link MullionCatalog} that keeps what CREATE FUNCTION defines. */
abstract class UserFunctionCatalog extends UnpartitionedCatalog {
    final Warehouse warehouse;

    UserFunctionCatalog(String name, Warehouse warehouse) {
        super(name, Warehouse.DEFAULT_DATABASE);
        this.warehouse = warehouse;
    }

    @Override
    public List<String> listFunctions(String database) throws DatabaseNotExistException {
        return InformationSchema.isNamed(database)
                ? List.of()
                : List.copyOf(warehouse.functions(existing(database)).keySet());
    }

    @Override
    public boolean functionExists(ObjectPath path) {
        return function(path).isPresent();
    }

    @Override
    public CatalogFunction getFunction(ObjectPath path) throws FunctionNotExistException {
        return CatalogEntries.toFlink(
                function(path).orElseThrow(() -> new FunctionNotExistException(getName(), path)));
    }

    @Override
    public void createFunction(ObjectPath path, CatalogFunction function, boolean ignoreIfExists)
            throws FunctionAlreadyExistException, DatabaseNotExistException {
        StoredFunction stored = CatalogEntries.toStored(function);
        boolean created =
                warehouse.editFunctions(
                        existing(path.getDatabaseName()),
                        functions -> functions.putIfAbsent(path.getObjectName(), stored) == null);
        if (!created && !ignoreIfExists) {
            throw new FunctionAlreadyExistException(getName(), path);
        }
    }

    @Override
    public void alterFunction(ObjectPath path, CatalogFunction function, boolean ignoreIfNotExists)
            throws FunctionNotExistException {
        redefine(path, Optional.of(CatalogEntries.toStored(function)), ignoreIfNotExists);
    }

    @Override
    public void dropFunction(ObjectPath path, boolean ignoreIfNotExists)
            throws FunctionNotExistException {
        redefine(path, Optional.empty(), ignoreIfNotExists);
    }

    private void redefine(ObjectPath path, Optional<StoredFunction> next, boolean ignoreIfNotExists)
            throws FunctionNotExistException {
        boolean found =
                warehouse.findDatabase(path.getDatabaseName()).isPresent()
                        && warehouse.editFunctions(
                                path.getDatabaseName(),
                                functions -> {
                                    boolean exists = functions.containsKey(path.getObjectName());
                                    functions.computeIfPresent(
                                            path.getObjectName(), (key, old) -> next.orElse(null));
                                    return exists;
                                });
        if (!found && !ignoreIfNotExists) {
            throw new FunctionNotExistException(getName(), path);
        }
    }

    private Optional<StoredFunction> function(ObjectPath path) {
        return warehouse
                .findDatabase(path.getDatabaseName())
                .map(database -> warehouse.functions(database).get(path.getObjectName()));
    }

    /** The name as it was created, of a database that may be changed. */
    final String existing(String database) throws DatabaseNotExistException {
        InformationSchema.refuseChange(database);
        return warehouse
                .findDatabase(database)
                .orElseThrow(() -> new DatabaseNotExistException(getName(), database));
    }
}
