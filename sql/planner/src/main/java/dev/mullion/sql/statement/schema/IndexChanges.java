package dev.mullion.sql.statement.schema;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.SnapshotPins;
import dev.mullion.sql.grammar.MullionParser.CancelAlterContext;
import dev.mullion.sql.grammar.MullionParser.CreateMaterializedViewContext;
import dev.mullion.sql.grammar.MullionParser.DropMaterializedViewContext;
import dev.mullion.sql.grammar.MullionParser.IdentifierContext;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import dev.mullion.sql.grammar.MullionParser.RollupContext;
import dev.mullion.sql.index.ViewReader;
import dev.mullion.sql.parse.At;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Answer;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.Rebuilds;
import dev.mullion.sql.statement.Target;
import dev.mullion.sql.statement.definition.TableReader;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.index.Indexes;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** The statements that build rollups and materialized views, cancel a build, and drop a view. */
public final class IndexChanges {
    private static final int MAX_INDEXES = 100;

    private final PlanningContext context;

    public IndexChanges(PlanningContext context) {
        this.context = context;
    }

    Command addRollups(Target target, List<RollupContext> written) {
        TableMetadata table = target.table().snapshot().metadata();
        List<IndexDefinition> rollups = new ArrayList<>();
        for (RollupContext rollup : written) {
            rollups.add(TableReader.rollup(rollup, table.definition()));
            if (rollup.source != null
                    && !Names.of(rollup.source).equalsIgnoreCase(target.name().name())) {
                checkSource(rollup, table);
            }
        }
        return build(target, table.definition(), rollups);
    }

    Command createView(CreateMaterializedViewContext statement) {
        try (SnapshotPins pins = SnapshotPins.open()) {
            ViewReader.View view =
                    ViewReader.read(
                            lastName(statement.qualifiedName()),
                            statement.query(),
                            SqlText.of(statement),
                            context);
            Target target = Target.of(view.table(), context.catalogs());
            checkDatabase(statement.qualifiedName(), target);
            TableMetadata table =
                    pins.pinned(target.table()).orElseThrow(target::unknown).metadata();
            if (statement.ifNotExists() != null
                    && table.findIndex(view.index().name()).isPresent()) {
                return () -> Answer.OK;
            }
            return build(target, table.definition(), List.of(view.index()));
        }
    }

    Command dropView(DropMaterializedViewContext statement) {
        String name = lastName(statement.view);
        boolean ifExists = statement.ifExists() != null;
        if (statement.table == null && ifExists && owners(statement.view).isEmpty()) {
            return () -> Answer.OK;
        }
        Target target = tableOf(statement.view, statement.table);
        return AlterTable.commit(
                target,
                table -> At.node(statement.view, () -> drop(target, table, name, ifExists)));
    }

    /** Only another session can see a build that has not ended. */
    Command cancel(CancelAlterContext statement) {
        Target target = Target.of(statement.qualifiedName(), context.catalogs());
        Table table = target.table();
        List<String> jobs = statement.INTEGER_NUMBER().stream().map(TerminalNode::getText).toList();
        Predicate<TableMetadata.Index> chosen =
                index ->
                        statement.alterationKind().COLUMN() == null
                                && (jobs.isEmpty() || jobs.contains(String.valueOf(index.id())));
        return () -> {
            if (table.snapshot().metadata().indexing().building().stream().noneMatch(chosen)) {
                throw target.error(
                        "Table '%s' has no such ALTER under way. A finished rollup or view is removed with DROP."
                                .formatted(target.name()));
            }
            Indexes.abandon(table, chosen);
            return Answer.OK;
        };
    }

    static TableMetadata drop(Target target, TableMetadata table, String name, boolean ifExists) {
        boolean exists =
                table.indexing().all().stream()
                        .anyMatch(index -> index.definition().name().equalsIgnoreCase(name));
        if (!exists && name.equalsIgnoreCase(target.name().name())) {
            throw new UserError("The base index cannot be dropped. Use DROP TABLE.");
        }
        return exists || !ifExists ? Indexes.drop(table, name) : table;
    }

    static void checkCount(Target target, int indexes) {
        if (indexes > MAX_INDEXES) {
            throw target.error(
                    "A table can have %d rollups and materialized views, since each load writes them all. Drop some."
                            .formatted(MAX_INDEXES));
        }
    }

    /** EXPLAIN and FROM ... INDEX know the base by its table's name. */
    static void checkName(Target target, String index) {
        if (index.isBlank() || index.equalsIgnoreCase(target.name().name())) {
            throw target.error(
                    "A rollup or materialized view cannot be named '%s': the name is blank, or already exists as the table's own."
                            .formatted(index));
        }
    }

    /** The table after ON, or else the only one in the database that has this view. */
    public Target tableOf(QualifiedNameContext view, @Nullable QualifiedNameContext table) {
        if (table != null) {
            return Target.of(table, context.catalogs());
        }
        List<Target> owners = owners(view);
        if (owners.size() != 1) {
            throw Positions.error(
                    view,
                    (owners.isEmpty()
                                    ? "The materialized view '%s' does not exist."
                                    : "Several tables have a materialized view '%s'. Add ON and the table's name.")
                            .formatted(lastName(view)));
        }
        return owners.get(0);
    }

    public static String lastName(QualifiedNameContext name) {
        return Names.text(name.getStop());
    }

    private List<Target> owners(QualifiedNameContext view) {
        return Target.of(view, context.catalogs()).storedSiblings().stream()
                .filter(
                        table ->
                                table.table()
                                        .snapshot()
                                        .metadata()
                                        .findIndex(lastName(view))
                                        .isPresent())
                .toList();
    }

    private void checkDatabase(QualifiedNameContext view, Target table) {
        if (Names.parts(view).size() > 1
                && !Target.of(view, context.catalogs())
                        .name()
                        .database()
                        .equals(table.name().database())) {
            throw Positions.error(
                    view,
                    "A materialized view is part of its table, so it is in the database '%s'."
                            .formatted(table.name().database()));
        }
    }

    /** Every rollup is built from the base, which gives the same rows. */
    private static void checkSource(RollupContext rollup, TableMetadata table) {
        IndexDefinition source =
                At.node(rollup.source, () -> table.index(Names.of(rollup.source))).definition();
        for (IdentifierContext column : rollup.columns.identifier()) {
            if (source.kind() == IndexDefinition.Kind.VIEW) {
                throw Positions.error(
                        rollup.source,
                        "A rollup cannot be built from a materialized view. Remove FROM.");
            }
            if (source.columns().stream().noneMatch(held -> held.copies(Names.of(column)))) {
                throw Positions.error(
                        column,
                        "Column '%s' does not exist in '%s'. Remove FROM."
                                .formatted(Names.of(column), source.name()));
            }
        }
    }

    private Command build(Target target, TableDefinition definedOn, List<IndexDefinition> indexes) {
        indexes.forEach(index -> checkName(target, index.name()));
        Table table = target.table();
        checkCount(
                target, table.snapshot().metadata().indexing().all().size() - 1 + indexes.size());
        return Command.of(
                () ->
                        Rebuilds.run(
                                Indexes.add(table, definedOn, indexes),
                                target.warehouse(),
                                context));
    }
}
