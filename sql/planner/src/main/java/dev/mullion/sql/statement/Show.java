package dev.mullion.sql.statement;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionParser.ShowCreateContext;
import dev.mullion.sql.grammar.MullionParser.ShowCreateDatabaseContext;
import dev.mullion.sql.grammar.MullionParser.ShowDatabasesContext;
import dev.mullion.sql.grammar.MullionParser.ShowFilterContext;
import dev.mullion.sql.grammar.MullionParser.ShowTablesContext;
import dev.mullion.sql.grammar.MullionParser.ShowVariablesContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.definition.TableWriter;
import dev.mullion.store.definition.TableDefinition;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.CatalogView;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.ShowCreateTableOperation;
import org.jspecify.annotations.Nullable;

/** SHOW and DESC, with MySQL's column names. */
final class Show {
    private final PlanningContext context;
    private final CatalogManager catalogs;

    Show(PlanningContext context) {
        this.context = context;
        this.catalogs = context.catalogs();
    }

    Command databases(ShowDatabasesContext statement) {
        List<String> names =
                Databases.catalog(catalogs, catalogs.getCurrentCatalog()).listDatabases();
        return listing(
                List.of("Database"), sorted(names).map(name -> row(name)), statement.showFilter());
    }

    Command tables(ShowTablesContext statement) {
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
        return statement.FULL() == null
                ? listing(List.of(heading), names.map(name -> row(name)), statement.showFilter())
                : listing(
                        List.of(heading, "Table_type"),
                        names.map(name -> row(name, views.contains(name) ? "VIEW" : "BASE TABLE")),
                        statement.showFilter());
    }

    Command columns(Target target, boolean full, @Nullable ShowFilterContext filter) {
        Stream<@Nullable Object[]> rows =
                target.stored()
                        .map(table -> storedColumns(table.snapshot().definition()))
                        .orElseGet(
                                () ->
                                        target.resolved().getResolvedSchema().getColumns().stream()
                                                .map(Show::flinkColumn));
        List<String> names =
                List.of("Field", "Type", "Null", "Key", "Default", "Extra", "Collation", "Comment");
        int shown = full ? names.size() : names.indexOf("Collation");
        return listing(names.subList(0, shown), rows.map(row -> Arrays.copyOf(row, shown)), filter);
    }

    Operation create(ShowCreateContext statement) {
        Target target = Target.of(statement.qualifiedName(), catalogs);
        String name = target.name().name();
        if (target.declared() instanceof CatalogView view) {
            return single(List.of("View", "Create View"), name, ViewStatements.text(name, view));
        }
        if (statement.VIEW() != null) {
            throw target.error("'" + target.name() + "' is a table. Use SHOW CREATE TABLE.");
        }
        return target.stored()
                .<Operation>map(
                        table ->
                                single(
                                        List.of("Table", "Create Table"),
                                        name,
                                        TableWriter.createTable(
                                                name, table.snapshot().definition())))
                .orElseGet(() -> new ShowCreateTableOperation(target.id()));
    }

    Command createDatabase(ShowCreateDatabaseContext statement) {
        String catalog = catalogs.getCurrentCatalog();
        String name = Databases.require(catalogs, catalog, Names.of(statement.word()));
        try {
            Map<String, String> properties =
                    Databases.catalog(catalogs, catalog).getDatabase(name).getProperties();
            return single(
                    List.of("Database", "Create Database"),
                    name,
                    "CREATE DATABASE " + Names.quote(name) + TableWriter.properties(properties));
        } catch (DatabaseNotExistException e) {
            throw new UserError(String.valueOf(e.getMessage()), e);
        }
    }

    Command variables(ShowVariablesContext statement) {
        return listing(
                List.of("Variable_name", "Value"),
                Variables.all().stream()
                        .map(
                                variable ->
                                        row(
                                                variable.name(),
                                                variable.read()
                                                        .apply(context.config())
                                                        .toString())),
                statement.showFilter());
    }

    Command warnings() {
        return listing(
                List.of("Level", "Code", "Message"),
                Warnings.latest(catalogs).stream().map(message -> row("Warning", "1105", message)),
                null);
    }

    private static Stream<@Nullable Object[]> storedColumns(TableDefinition table) {
        return table.columns().stream()
                .map(
                        column ->
                                row(
                                        column.name(),
                                        column.declaredType(),
                                        column.nullable() ? "YES" : "NO",
                                        String.valueOf(
                                                table.key().stream()
                                                        .anyMatch(column.name()::equalsIgnoreCase)),
                                        TableWriter.defaultText(column),
                                        "",
                                        column.collation() == null && column.type().holdsText()
                                                ? table.collation()
                                                : column.collation(),
                                        column.comment()));
    }

    private static @Nullable Object[] flinkColumn(Column column) {
        var type = column.getDataType().getLogicalType();
        return row(
                column.getName(),
                Names.fold(type.copy(true).asSummaryString())
                        .replace(", ", ",")
                        .replaceFirst("^timestamp\\(", "datetime(")
                        .replace("(0)", ""),
                type.isNullable() ? "YES" : "NO",
                "false",
                null,
                column.explainExtras().orElse(""),
                null,
                column.getComment().orElse(""));
    }

    private Command listing(
            List<String> names,
            Stream<@Nullable Object[]> rows,
            @Nullable ShowFilterContext filter) {
        List<@Nullable Object[]> all = rows.toList();
        return () ->
                Answer.Rows.ofText(
                        names,
                        filter == null ? all : ShowFilter.apply(filter, names, all, context));
    }

    private Command single(List<String> names, String name, String sql) {
        return listing(names, Stream.<@Nullable Object[]>of(row(name, sql)), null);
    }

    private static Stream<String> sorted(Collection<String> names) {
        return names.stream().sorted(String.CASE_INSENSITIVE_ORDER);
    }

    private static @Nullable Object[] row(@Nullable Object... values) {
        return values;
    }
}
