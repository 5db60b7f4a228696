package dev.mullion.sql.statement;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.MullionCatalog;
import dev.mullion.connector.schema.InformationSchema;
import dev.mullion.sql.access.Access;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.grammar.MullionParser.WordContext;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.Suggestions;
import dev.mullion.store.CatalogEntry;
import dev.mullion.store.Warehouse;
import dev.mullion.store.account.Privilege;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.table.Table;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.UnresolvedIdentifier;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.jspecify.annotations.Nullable;

/** The table or view that a statement names, which may or may not exist. */
public record Target(CatalogManager catalogs, ObjectIdentifier id, ParserRuleContext place) {
    public static Target of(QualifiedNameContext name, CatalogManager catalogs) {
        return of(Names.parts(name), name, catalogs);
    }

    /** For SHOW ... FROM table FROM database. */
    public static Target of(
            QualifiedNameContext name, @Nullable WordContext database, CatalogManager catalogs) {
        return database == null
                ? of(name, catalogs)
                : of(List.of(Names.of(database), Names.text(name.getStop())), name, catalogs);
    }

    public static Target of(List<String> parts, ParserRuleContext place, CatalogManager catalogs) {
        if (parts.size() > 3 || parts.stream().anyMatch(String::isBlank)) {
            throw Positions.error(
                    place,
                    "Write a table's name as table, database.table or catalog.database.table.");
        }
        ObjectIdentifier id = catalogs.qualifyIdentifier(UnresolvedIdentifier.of(parts));
        String database =
                At.node(
                                place,
                                () ->
                                        Databases.find(
                                                catalogs,
                                                id.getCatalogName(),
                                                id.getDatabaseName()))
                        .orElse(id.getDatabaseName());
        return new Target(
                catalogs,
                ObjectIdentifier.of(id.getCatalogName(), database, id.getObjectName()),
                place);
    }

    /** The stored tables of a database, or else of the current one. */
    public static List<Target> storedIn(
            @Nullable WordContext database, ParserRuleContext place, CatalogManager catalogs) {
        String name = database == null ? catalogs.getCurrentDatabase() : Names.of(database);
        return of(List.of(name, "*"), place, catalogs).storedSiblings();
    }

    /** The stored tables in the database of this name. */
    public List<Target> storedSiblings() {
        return warehouse().entries(id.getDatabaseName()).entrySet().stream()
                .filter(entry -> entry.getValue() instanceof CatalogEntry.StoredTable)
                .map(
                        entry ->
                                new Target(
                                        catalogs,
                                        ObjectIdentifier.of(
                                                id.getCatalogName(),
                                                id.getDatabaseName(),
                                                entry.getKey()),
                                        place))
                .filter(table -> !table.isTemporary() && readable(table))
                .toList();
    }

    private static boolean readable(Target table) {
        return Access.of(table.catalogs)
                .limited()
                .map(user -> user.may(Privilege.READ, table.name()))
                .orElse(true);
    }

    public TableName name() {
        return new TableName(id.getDatabaseName(), id.getObjectName());
    }

    public boolean exists() {
        return isTemporary() || catalog().tableExists(id.toObjectPath());
    }

    public boolean sameCatalog(Target other) {
        return id.getCatalogName().equals(other.id.getCatalogName());
    }

    public boolean isTemporary() {
        return catalogs.isTemporaryTable(id);
    }

    public boolean isView() {
        return declared().getTableKind() == CatalogBaseTable.TableKind.VIEW;
    }

    /** The catalog's entry as it is. Resolving a view fails once its tables are gone. */
    public CatalogBaseTable declared() {
        try {
            return isTemporary() ? resolved().getTable() : catalog().getTable(id.toObjectPath());
        } catch (TableNotExistException e) {
            throw unknown();
        }
    }

    /** The table, if its rows are in a warehouse. */
    public Optional<Table> stored() {
        if (catalog() instanceof MullionCatalog ours && !isTemporary() && exists()) {
            return ours.warehouse()
                    .find(name())
                    .filter(CatalogEntry.StoredTable.class::isInstance)
                    .map(entry -> ours.warehouse().table(name()));
        }
        return Optional.empty();
    }

    /** The table, for a statement that works on no other kind. */
    public Table table() {
        return stored().orElseThrow(
                        () ->
                                error(
                                        "'%s' is %s, and this statement works only on a stored table."
                                                .formatted(
                                                        name(),
                                                        isView()
                                                                ? "a view"
                                                                : "another connector's table")));
    }

    public ContextResolvedTable resolved() {
        return catalogs.getTable(id).orElseThrow(this::unknown);
    }

    public Catalog catalog() {
        return catalogs.getCatalogOrThrowException(id.getCatalogName());
    }

    /** The warehouse that holds this name, for a statement that works in no other catalog. */
    public Warehouse warehouse() {
        checkDatabase();
        if (catalog() instanceof MullionCatalog ours) {
            InformationSchema.refuseChange(id.getDatabaseName());
            return ours.warehouse();
        }
        throw error(
                "The catalog '%s' stores no rows. Use a catalog of type 'mullion', or add WITH ('connector' = ...)."
                        .formatted(id.getCatalogName()));
    }

    public void checkDatabase() {
        var unused =
                At.node(
                        place,
                        () ->
                                Databases.require(
                                        catalogs, id.getCatalogName(), id.getDatabaseName()));
    }

    public UserError unknown() {
        checkDatabase();
        Set<String> known = catalogs.listTables(id.getCatalogName(), id.getDatabaseName());
        return error(
                "Unknown table '"
                        + name()
                        + "'."
                        + Suggestions.didYouMean(id.getObjectName(), known));
    }

    public UserError error(String message) {
        return Positions.error(place, message);
    }

    /** The answer of a CREATE that found the name in use. */
    public Answer taken(boolean ifNotExists) {
        if (!ifNotExists) {
            throw Warehouse.taken(name());
        }
        return Answer.OK;
    }
}
