package dev.mullion.sql.statement.schema;

import dev.mullion.sql.grammar.MullionParser.CreateViewContext;
import dev.mullion.sql.grammar.MullionParser.ViewColumnContext;
import dev.mullion.sql.job.ResultColumn;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlStrings;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.planner.DialectOptions;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Answer;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.Target;
import dev.mullion.sql.statement.definition.TableReader;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.CatalogView;
import org.apache.flink.table.catalog.ResolvedCatalogView;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/** CREATE VIEW and SHOW CREATE VIEW. */
public final class ViewStatements {
    private ViewStatements() {}

    public static Command create(CreateViewContext statement, PlanningContext context) {
        CatalogManager catalogs = context.catalogs();
        Target target = Target.of(statement.qualifiedName(), catalogs);
        target.checkDatabase();
        CatalogView view = view(statement, context);
        boolean temporary = statement.TEMPORARY() != null;
        boolean ifNotExists = statement.ifNotExists() != null;
        return () -> {
            boolean exists = temporary ? target.isTemporary() : target.exists();
            if (exists
                    && (statement.REPLACE() == null
                            || !target.isView()
                            || target.isTemporary() != temporary)) {
                return target.taken(ifNotExists);
            }
            if (temporary) {
                catalogs.dropTemporaryView(target.id(), true);
                catalogs.createTemporaryTable(view, target.id(), false);
            } else if (exists) {
                replace(target, view, () -> context.query(statement.query()));
            } else {
                catalogs.createTable(resolved(view, catalogs), target.id(), ifNotExists);
            }
            return Answer.OK;
        };
    }

    /** Only once it is in place does it show whether the view would be defined by itself. */
    private static void replace(Target target, CatalogView view, Runnable planQuery) {
        CatalogManager catalogs = target.catalogs();
        CatalogView old = (CatalogView) target.declared();
        catalogs.alterTable(resolved(view, catalogs), target.id(), false);
        try {
            planQuery.run();
        } catch (RuntimeException circular) {

            catalogs.alterTable(resolved(old, catalogs), target.id(), false);
            throw target.error("The view '" + target.name() + "' would refer to itself.");
        }
    }

    /** Left to itself, the catalog manager would plan the query again and lose column comments. */
    private static CatalogView resolved(CatalogView view, CatalogManager catalogs) {
        return new ResolvedCatalogView(
                view, view.getUnresolvedSchema().resolve(catalogs.getSchemaResolver()));
    }

    public static String text(String name, CatalogView view) {
        String columns =
                view.getUnresolvedSchema().getColumns().stream()
                        .map(
                                column ->
                                        Names.quote(column.getName())
                                                + comment(column.getComment().orElse("")))
                        .collect(Collectors.joining(", ", " (", ")"));
        return "CREATE VIEW "
                + Names.quote(name)
                + columns
                + comment(view.getComment())
                + " AS "
                + view.getOriginalQuery();
    }

    /** The names that a view or a new table gives to a query's columns. */
    static List<String> columnNames(
            List<ResultColumn> selected, List<String> listed, ParserRuleContext place) {
        if (!listed.isEmpty() && listed.size() != selected.size()) {
            throw Positions.error(
                    place,
                    "The column list has %d names, but the query has %d columns."
                            .formatted(listed.size(), selected.size()));
        }
        List<String> names =
                listed.isEmpty() ? selected.stream().map(ResultColumn::name).toList() : listed;
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(Names.fold(name))) {
                throw Positions.error(
                        place,
                        "Duplicate column name '%s'. Give one of the two an alias."
                                .formatted(name));
            }
        }
        return names;
    }

    private static CatalogView view(CreateViewContext statement, PlanningContext context) {
        QueryOperation query = context.query(statement.query());
        List<ViewColumnContext> listed = statement.viewColumn();
        List<String> names =
                columnNames(
                        ResultColumn.of(query),
                        listed.stream().map(column -> Names.of(column.identifier())).toList(),
                        statement.qualifiedName());
        List<DataType> types = query.getResolvedSchema().getColumnDataTypes();
        Schema.Builder schema = Schema.newBuilder();
        for (int i = 0; i < names.size(); i++) {
            schema.column(names.get(i), types.get(i));
            if (!listed.isEmpty() && listed.get(i).comment() != null) {
                schema.withComment(TableReader.text(listed.get(i).comment()));
            }
        }
        return CatalogView.of(
                schema.build(),
                TableReader.text(statement.comment()),
                SqlText.of(statement.query()),
                context.viewText(statement.query()),
                Map.of(DialectOptions.DIALECT.key(), "mullion"));
    }

    private static String comment(@Nullable String text) {
        return text == null || text.isEmpty() ? "" : " COMMENT " + SqlStrings.quote(text);
    }
}
