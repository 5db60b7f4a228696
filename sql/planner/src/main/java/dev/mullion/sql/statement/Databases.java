package dev.mullion.sql.statement;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.Collation;
import dev.mullion.connector.MullionCatalog;
import dev.mullion.connector.schema.InformationSchema;
import dev.mullion.sql.grammar.MullionParser.CollateOptionContext;
import dev.mullion.sql.grammar.MullionParser.CreateDatabaseContext;
import dev.mullion.sql.grammar.MullionParser.DropDatabaseContext;
import dev.mullion.sql.grammar.MullionParser.UseContext;
import dev.mullion.sql.grammar.MullionParser.WordContext;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.Suggestions;
import dev.mullion.sql.statement.definition.Collations;
import dev.mullion.sql.statement.definition.TableReader;
import dev.mullion.store.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogDatabaseImpl;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.exceptions.DatabaseAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotEmptyException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.UseDatabaseOperation;
import org.apache.flink.table.operations.ddl.CreateDatabaseOperation;
import org.jspecify.annotations.Nullable;

/** CREATE DATABASE, DROP DATABASE and USE, in any catalog. */
public final class Databases {
    private Databases() {}

    /** The database's own spelling of its name. */
    static Optional<String> find(CatalogManager catalogs, String catalog, String name) {
        List<String> names = catalog(catalogs, catalog).listDatabases();
        return names.contains(name)
                ? Optional.of(name)
                : names.stream().filter(name::equalsIgnoreCase).findFirst();
    }

    public static String require(CatalogManager catalogs, String catalog, String name) {
        return find(catalogs, catalog, name)
                .orElseThrow(
                        () ->
                                new UserError(
                                        "Unknown database '"
                                                + name
                                                + "'."
                                                + Suggestions.didYouMean(
                                                        name,
                                                        catalog(catalogs, catalog)
                                                                .listDatabases())));
    }

    public static Catalog catalog(CatalogManager catalogs, String name) {
        return catalogs.getCatalog(name)
                .orElseThrow(
                        () ->
                                new UserError(
                                        "Unknown catalog '"
                                                + name
                                                + "'."
                                                + Suggestions.didYouMean(
                                                        name, catalogs.listCatalogs())));
    }

    /** The warehouse of the current catalog. */
    public static Warehouse warehouse(CatalogManager catalogs) {
        if (catalog(catalogs, catalogs.getCurrentCatalog()) instanceof MullionCatalog ours) {
            return ours.warehouse();
        }
        throw new UserError(
                "This statement needs a catalog of type 'mullion', and '%s' is not one. Run USE CATALOG."
                        .formatted(catalogs.getCurrentCatalog()));
    }

    public static String catalogName(CatalogManager catalogs, @Nullable WordContext written) {
        return written == null ? catalogs.getCurrentCatalog() : Names.of(written);
    }

    /** Flink's own operation, because init files of its SQL client take no other. */
    static Operation create(CreateDatabaseContext statement, CatalogManager catalogs) {
        String name = Names.of(statement.word());
        boolean ifNotExists = statement.ifNotExists() != null;
        if (name.isBlank()
                || (!ifNotExists
                        && find(catalogs, catalogs.getCurrentCatalog(), name).isPresent())) {
            throw Positions.error(
                    statement.word(),
                    name.isBlank()
                            ? "A name cannot be blank."
                            : "Database '%s' already exists. Drop it, or choose another name."
                                    .formatted(name));
        }
        List<String> warnings = new ArrayList<>();
        statement.charsetOption().forEach(Collations::check);
        for (CollateOptionContext option : statement.collateOption()) {
            String collation = Collations.name(option.alias());
            if (!Collation.named(collation).comparesBytes()) {
                warnings.add(
                        "The collation "
                                + collation
                                + " is not kept. Give it to each table that is to have it.");
            }
        }
        Map<String, String> properties =
                statement.properties() == null
                        ? Map.of()
                        : TableReader.properties(statement.properties().propertyList());
        return new Create(catalogs, name, properties, ifNotExists, warnings);
    }

    /** As in MySQL, the tables go with it. */
    static Command drop(DropDatabaseContext statement, CatalogManager catalogs) {
        String catalogName = catalogs.getCurrentCatalog();
        String written = Names.of(statement.word());
        return () -> {
            if (statement.ifExists() != null && find(catalogs, catalogName, written).isEmpty()) {
                return Answer.OK;
            }
            String name = At.node(statement.word(), () -> require(catalogs, catalogName, written));
            Catalog catalog = catalog(catalogs, catalogName);
            try {
                if (statement.FORCE() != null && catalog instanceof MullionCatalog ours) {
                    InformationSchema.refuseChange(name);
                    ours.warehouse().purgeDatabase(name);
                } else {
                    catalog.dropDatabase(name, true, statement.RESTRICT() == null);
                }
            } catch (DatabaseNotExistException | DatabaseNotEmptyException e) {
                throw new UserError(String.valueOf(e.getMessage()), e);
            }
            if (name.equalsIgnoreCase(catalogs.getCurrentDatabase())) {
                catalogs.setCurrentDatabase(catalog.getDefaultDatabase());
            }
            return Answer.OK;
        };
    }

    static Operation use(UseContext statement, CatalogManager catalogs) {
        String catalog = catalogName(catalogs, statement.catalog);
        return new UseDatabaseOperation(
                catalog,
                At.node(
                        statement.database,
                        () -> require(catalogs, catalog, Names.of(statement.database))));
    }

    private static final class Create extends CreateDatabaseOperation implements Command {
        private final CatalogManager catalogs;
        private final List<String> warnings;

        Create(
                CatalogManager catalogs,
                String name,
                Map<String, String> properties,
                boolean ifNotExists,
                List<String> warnings) {
            super(
                    catalogs.getCurrentCatalog(),
                    name,
                    new CatalogDatabaseImpl(properties, ""),
                    ifNotExists);
            this.catalogs = catalogs;
            this.warnings = warnings;
        }

        @Override
        public Answer run() {
            try {
                catalogs.createDatabase(
                        getCatalogName(),
                        getDatabaseName(),
                        getCatalogDatabase(),
                        isIgnoreIfExists());
            } catch (DatabaseAlreadyExistException e) {
                throw new UserError(String.valueOf(e.getMessage()), e);
            }
            return new Answer.Done(0, warnings);
        }
    }
}
