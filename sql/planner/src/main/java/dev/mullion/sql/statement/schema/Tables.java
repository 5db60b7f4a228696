package dev.mullion.sql.statement.schema;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.Collation;
import dev.mullion.connector.FlinkTypes;
import dev.mullion.connector.schema.InformationSchema;
import dev.mullion.sql.grammar.MullionParser.CreateTableContext;
import dev.mullion.sql.grammar.MullionParser.CreateTableLikeContext;
import dev.mullion.sql.grammar.MullionParser.DropContext;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.grammar.MullionParser.RenameContext;
import dev.mullion.sql.job.ResultColumn;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SplicedQuery;
import dev.mullion.sql.planner.DialectQuery;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Answer;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.Loads;
import dev.mullion.sql.statement.Target;
import dev.mullion.sql.statement.Variables;
import dev.mullion.sql.statement.definition.TableReader;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.types.logical.LogicalType;

/** CREATE, DROP and RENAME of tables. */
public final class Tables {
    private final PlanningContext context;

    public Tables(PlanningContext context) {
        this.context = context;
    }

    public Command create(CreateTableContext statement) {
        Target target = newTable(statement.qualifiedName(), statement.TEMPORARY() != null);
        boolean ifNotExists = statement.ifNotExists() != null;
        if (statement.query() == null) {
            if (statement.tableElement().isEmpty()) {
                throw target.error(
                        "A table needs columns with types, LIKE another table, or AS SELECT.");
            }
            TableReader table =
                    new TableReader(statement, List.of(), Variables.constraints(context.config()));
            checkRollups(target, table);
            return () ->
                    create(
                            target,
                            table.metadata(target.warehouse()),
                            ifNotExists,
                            table.warnings());
        }
        QueryOperation query = context.query(statement.query());
        List<ColumnDefinition> selected = selected(query, statement);
        TableReader table =
                new TableReader(statement, selected, Variables.constraints(context.config()));
        checkRollups(target, table);
        LoadOptions options =
                Loads.options(
                        context.config(),
                        selected.stream().map(ColumnDefinition::name).toList(),
                        false);
        return () -> {
            if (target.exists()) {
                return target.taken(ifNotExists);
            }
            try (Load load =
                    Load.intoNew(
                            target.warehouse(),
                            target.name(),
                            table.metadata(target.warehouse()),
                            options)) {
                return Loads.answer(Loads.fill(load, query, context), table.warnings());
            }
        };
    }

    public Command createLike(CreateTableLikeContext statement) {
        Target target = newTable(statement.name, statement.TEMPORARY() != null);
        Target model = target(statement.model);
        TableMetadata copy =
                model.stored().isPresent() || statement.ROLLUP() != null
                        ? copy(model.table(), statement, target)
                        : TableMetadata.initial(columnsOf(model));
        return () -> create(target, copy, statement.ifNotExists() != null, List.of());
    }

    private static TableMetadata copy(
            Table model, CreateTableLikeContext statement, Target target) {
        TableMetadata original = model.snapshot().metadata();
        TableMetadata copy =
                TableMetadata.initial(original.definition()).withPartitions(original.partitions());
        List<TableMetadata.Index> indexes =
                statement.ROLLUP() == null ? List.of() : original.indexes();
        if (statement.identifierList() != null) {
            indexes =
                    At.node(
                            statement.identifierList(),
                            () ->
                                    Names.list(statement.identifierList()).stream()
                                            .map(original::index)
                                            .toList());
        }
        for (TableMetadata.Index index : indexes) {
            IndexDefinition rollup = index.definition();
            if (rollup.kind() == IndexDefinition.Kind.ROLLUP) {
                IndexChanges.checkName(target, rollup.name());
                copy = copy.withIndex(rollup, model.clock().millis());
            } else if (statement.identifierList() != null) {
                throw Positions.error(
                        statement.identifierList(),
                        "'%s' is not a rollup. Create the view on the new table."
                                .formatted(rollup.name()));
            }
        }
        return copy;
    }

    private TableDefinition columnsOf(Target model) {
        Map<Integer, Collation> collations =
                model.isView()
                        ? DialectQuery.collations(
                                context.query(
                                        new SplicedQuery(model.place())
                                                .sql("SELECT * FROM")
                                                .copy(model.place())
                                                .parse()))
                        : Map.of();
        List<ColumnDefinition> columns = new ArrayList<>();
        for (var column : model.resolved().getResolvedSchema().getColumns()) {
            columns.add(
                    column(column.getName(), column.getDataType().getLogicalType(), model.place())
                            .withCollation(Objects.toString(collations.get(columns.size()), null)));
        }
        return TableDefinition.builder(columns).build();
    }

    private static void checkRollups(Target target, TableReader table) {
        IndexChanges.checkCount(target, table.rollups().size());
        table.rollups().forEach(rollup -> IndexChanges.checkName(target, rollup.name()));
    }

    /** Checks every name first, so that one wrong name drops nothing. */
    public Command drop(DropContext statement) {
        boolean views = statement.VIEW() != null;
        List<Target> targets = new ArrayList<>();
        for (QualifiedNameContext name : statement.qualifiedName()) {
            Target target = target(name);
            if (statement.TEMPORARY() != null ? target.isTemporary() : target.exists()) {
                if (target.isView() != views) {
                    throw target.error(
                            "'%s' is a %s. Use DROP %s."
                                    .formatted(
                                            target.name(),
                                            views ? "table" : "view",
                                            views ? "TABLE" : "VIEW"));
                }
                targets.add(target);
            } else if (statement.ifExists() == null) {
                throw target.exists()
                        ? target.error("'" + target.name() + "' is not temporary.")
                        : target.unknown();
            }
        }
        return () -> {
            targets.forEach(target -> drop(target, views, statement.FORCE() != null));
            return Answer.OK;
        };
    }

    public Command rename(RenameContext statement) {
        Target first = target(statement.from.get(0));
        if (!first.exists()) {
            throw first.unknown();
        }
        List<Warehouse.Renaming> steps = new ArrayList<>();
        for (int i = 0; i < statement.from.size(); i++) {
            Target from = target(statement.from.get(i));
            Target to = target(statement.to.get(i));
            if (from.isTemporary() || !from.sameCatalog(first) || !to.sameCatalog(first)) {
                throw to.error(
                        "Only a permanent table can be renamed, and only within its catalog.");
            }
            to.checkDatabase();
            InformationSchema.refuseChange(to.name().database());
            steps.add(new Warehouse.Renaming(from.name(), to.name()));
        }
        return () -> new Answer.Done(0, first.warehouse().rename(steps));
    }

    private static void drop(Target target, boolean view, boolean force) {
        CatalogManager catalogs = target.catalogs();
        if (target.isTemporary() && view) {
            catalogs.dropTemporaryView(target.id(), true);
        } else if (target.isTemporary()) {
            catalogs.dropTemporaryTable(target.id(), true);
        } else if (force && target.stored().isPresent()) {
            target.warehouse().purge(target.name());
        } else {
            // Not through the catalog manager, which would plan a view that may no longer be valid.
            try {
                target.catalog().dropTable(target.id().toObjectPath(), true);
            } catch (TableNotExistException e) {
                throw new UserError(String.valueOf(e.getMessage()), e);
            }
        }
    }

    private static Answer create(
            Target target, TableMetadata table, boolean ifNotExists, List<String> warnings) {
        return !target.isTemporary() && target.warehouse().createTable(target.name(), table)
                ? new Answer.Done(0, warnings)
                : target.taken(ifNotExists);
    }

    private static List<ColumnDefinition> selected(
            QueryOperation query, CreateTableContext statement) {
        List<ResultColumn> columns = ResultColumn.of(query);
        List<String> names =
                ViewStatements.columnNames(
                        columns,
                        statement.identifierList() == null
                                ? List.of()
                                : Names.list(statement.identifierList()),
                        statement);

        Map<Integer, Collation> collations = DialectQuery.collations(query);
        return IntStream.range(0, columns.size())
                .mapToObj(
                        i ->
                                column(names.get(i), columns.get(i).type(), statement.query())
                                        .withCollation(Objects.toString(collations.get(i), null)))
                .toList();
    }

    private static ColumnDefinition column(String name, LogicalType type, ParserRuleContext place) {
        try {
            return ColumnDefinition.of(name, FlinkTypes.toSql(type));
        } catch (UserError unstorable) {
            throw Positions.error(place, "Column '" + name + "': " + unstorable.getMessage());
        }
    }

    private Target newTable(QualifiedNameContext name, boolean temporary) {
        Target target = target(name);
        if (temporary) {
            throw target.error(
                    "Temporary tables are not supported. Create a table and drop it, or use CREATE TEMPORARY VIEW.");
        }
        return target;
    }

    private Target target(QualifiedNameContext name) {
        return Target.of(name, context.catalogs());
    }
}
