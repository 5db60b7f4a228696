package dev.mullion.sql.statement.report;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionParser.ShowCreateContext;
import dev.mullion.sql.grammar.MullionParser.ShowCreateDatabaseContext;
import dev.mullion.sql.grammar.MullionParser.ShowDatabasesContext;
import dev.mullion.sql.grammar.MullionParser.ShowTablesContext;
import dev.mullion.sql.grammar.MullionParser.ShowVariablesContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.Databases;
import dev.mullion.sql.statement.Target;
import dev.mullion.sql.statement.Variable;
import dev.mullion.sql.statement.Variables;
import dev.mullion.sql.statement.Warnings;
import dev.mullion.sql.statement.definition.TableWriter;
import dev.mullion.sql.statement.schema.ViewStatements;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.CatalogView;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.ShowCreateTableOperation;

/** MySQL's SHOW statements, with its column names. */
public final class Show {
    private final PlanningContext context;
    private final CatalogManager catalogs;

    public Show(PlanningContext context) {
        this.context = context;
        this.catalogs = context.catalogs();
    }

    public Command databases(ShowDatabasesContext statement) {
        List<String> names =
                Databases.catalog(catalogs, catalogs.getCurrentCatalog()).listDatabases();
        Listing listing = new Listing(context, "Database");
        sorted(names).forEach(listing::add);
        return listing.show(statement.showFilter());
    }

    public Command tables(ShowTablesContext statement) {
        String catalog = Databases.catalogName(catalogs, statement.catalog);
        String written =
                statement.database == null
                        ? catalogs.getCurrentDatabase()
                        : Names.of(statement.database);
        String database = Databases.require(catalogs, catalog, written);
        Set<String> views = catalogs.listViews(catalog, database);
        Stream<String> names =
                sorted(statement.VIEWS() != null ? views : catalogs.listTables(catalog, database));
        String heading = "Tables_in_" + database;
        Listing listing =
                statement.FULL() == null
                        ? new Listing(context, heading)
                        : new Listing(context, heading, "Table_type");
        names.forEach(name -> listing.add(name, views.contains(name) ? "VIEW" : "BASE TABLE"));
        return listing.show(statement.showFilter());
    }

    public Operation create(ShowCreateContext statement) {
        Target target = Target.of(statement.qualifiedName(), catalogs);
        String name = target.name().name();
        if (target.declared() instanceof CatalogView view) {
            return single("View", name, ViewStatements.text(name, view));
        }
        if (statement.VIEW() != null) {
            throw target.error("'" + target.name() + "' is a table. Use SHOW CREATE TABLE.");
        }
        return target.stored()
                .<Operation>map(
                        table ->
                                single(
                                        "Table",
                                        name,
                                        TableWriter.createTable(name, table.snapshot().metadata())))
                .orElseGet(() -> new ShowCreateTableOperation(target.id()));
    }

    public Command createDatabase(ShowCreateDatabaseContext statement) {
        String catalog = catalogs.getCurrentCatalog();
        String name = Databases.require(catalogs, catalog, Names.of(statement.word()));
        try {
            Map<String, String> properties =
                    Databases.catalog(catalogs, catalog).getDatabase(name).getProperties();
            return single(
                    "Database",
                    name,
                    "CREATE DATABASE " + Names.quote(name) + TableWriter.properties(properties));
        } catch (DatabaseNotExistException e) {
            throw new UserError(String.valueOf(e.getMessage()), e);
        }
    }

    public Command variables(ShowVariablesContext statement) {
        Listing listing = new Listing(context, "Variable_name", "Value");
        for (Variable variable : Variables.all()) {
            listing.add(variable.name(), variable.read().apply(context.config()).toString());
        }
        return listing.show(statement.showFilter());
    }

    public Command warnings() {
        Listing listing = new Listing(context, "Level", "Code", "Message");
        Warnings.latest(catalogs).forEach(message -> listing.add("Warning", 1105, message));
        return listing.show();
    }

    private Command single(String kind, String name, String sql) {
        return new Listing(context, kind, "Create " + kind).add(name, sql).show();
    }

    private static Stream<String> sorted(Collection<String> names) {
        return names.stream().sorted(String.CASE_INSENSITIVE_ORDER);
    }
}
