package dev.mullion.sql.statement.schema;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionParser.AddColumnsContext;
import dev.mullion.sql.grammar.MullionParser.AddRollupsContext;
import dev.mullion.sql.grammar.MullionParser.AlterTableContext;
import dev.mullion.sql.grammar.MullionParser.AlterationContext;
import dev.mullion.sql.grammar.MullionParser.ChangeColumnContext;
import dev.mullion.sql.grammar.MullionParser.DeclaredColumnContext;
import dev.mullion.sql.grammar.MullionParser.DropColumnContext;
import dev.mullion.sql.grammar.MullionParser.DropRollupsContext;
import dev.mullion.sql.grammar.MullionParser.IdentifierContext;
import dev.mullion.sql.grammar.MullionParser.OtherAlterationContext;
import dev.mullion.sql.grammar.MullionParser.RenamePartContext;
import dev.mullion.sql.grammar.MullionParser.SetCommentContext;
import dev.mullion.sql.grammar.MullionParser.SetPropertiesContext;
import dev.mullion.sql.grammar.MullionParser.UnsupportedAlterationContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Answer;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.Statements;
import dev.mullion.sql.statement.Target;
import dev.mullion.sql.statement.Variables;
import dev.mullion.sql.statement.definition.ColumnReader;
import dev.mullion.sql.statement.definition.Constraints;
import dev.mullion.sql.statement.definition.TableReader;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.index.ColumnChanges;
import dev.mullion.store.index.Indexes;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.table.operations.Operation;
import org.jspecify.annotations.Nullable;

/** ALTER TABLE. Its clauses are taken in order, and all take effect or none. */
final class AlterTable {
    private final AlterTableContext statement;
    private final PlanningContext context;
    private final Target target;
    private final List<String> warnings = new ArrayList<>();

    AlterTable(AlterTableContext statement, PlanningContext context) {
        this.statement = statement;
        this.context = context;
        this.target = Target.of(statement.qualifiedName(), context.catalogs());
    }

    Operation operation() {
        if (target.stored().isEmpty() && !target.isView()) {
            return Statements.leaveToFlink(statement, context);
        }
        List<AlterationContext> clauses = statement.alteration();
        for (AlterationContext clause : clauses) {
            if (clause instanceof OtherAlterationContext other) {
                throw unsupported(other);
            }
            if (!kind(clause).equals(kind(clauses.get(0)))) {
                throw PartitionChanges.apart(clause);
            }
        }
        AlterationContext first = clauses.get(0);
        if (first instanceof AddRollupsContext) {
            return new IndexChanges(context)
                    .addRollups(
                            target,
                            all(AddRollupsContext.class)
                                    .flatMap(add -> add.rollup().stream())
                                    .toList());
        } else if (first instanceof SetPropertiesContext) {
            return setProperties();
        } else if (kind(first) == AlterationContext.class) {
            return redefine();
        }
        return PartitionChanges.alter(target, clauses);
    }

    /** The command that changes a table's metadata, whatever commits come before it. */
    static Command commit(Target target, UnaryOperator<TableMetadata> edit) {
        Table table = target.table();
        return Command.of(
                () ->
                        table.commit(
                                head ->
                                        Optional.of(edit.apply(head.metadata()))
                                                .filter(next -> !next.equals(head.metadata()))
                                                .map(
                                                        next ->
                                                                new Table.Change(
                                                                        next, List.of(),
                                                                        List.of()))));
    }

    /** Clauses that touch only columns, indexes' names or the comment are of one kind. */
    private static Class<?> kind(AlterationContext clause) {
        boolean redefines =
                clause instanceof AddColumnsContext
                        || clause instanceof DropColumnContext
                        || clause instanceof ChangeColumnContext
                        || clause instanceof DropRollupsContext
                        || clause instanceof SetCommentContext
                        || (clause instanceof RenamePartContext rename
                                && rename.PARTITION() == null);
        return redefines ? AlterationContext.class : clause.getClass();
    }

    private Command setProperties() {
        Map<String, String> properties = new LinkedHashMap<>();
        all(SetPropertiesContext.class)
                .forEach(set -> properties.putAll(TableReader.properties(set.propertyList())));
        var unused = target.table();
        return Command.of(() -> target.warehouse().setProperties(target.name(), properties));
    }

    private Command redefine() {
        Instant now = target.table().clock().instant();
        Command commit =
                commit(
                        target,
                        table -> {
                            TableMetadata next = table;
                            for (AlterationContext clause : statement.alteration()) {
                                next = apply(clause, next, now);
                            }
                            return next.definition().columns().equals(table.definition().columns())
                                    ? next
                                    : next.withAlteration(
                                            new TableMetadata.Alteration(
                                                    now.toEpochMilli(), SqlText.of(statement)));
                        });
        return () -> {
            commit.run();
            return new Answer.Done(0, warnings.stream().distinct().toList());
        };
    }

    private TableMetadata apply(AlterationContext clause, TableMetadata table, Instant now) {
        try {
            if (clause instanceof AddColumnsContext add) {
                return addColumns(add, table, now);
            } else if (clause instanceof DropColumnContext drop) {
                return dropColumn(drop, table);
            } else if (clause instanceof ChangeColumnContext change) {
                return changeColumn(change, table);
            } else if (clause instanceof DropRollupsContext drop) {
                TableMetadata next = table;
                for (IdentifierContext name : drop.identifier()) {
                    next = IndexChanges.drop(target, next, Names.of(name), drop.ifExists() != null);
                }
                return next;
            } else if (clause instanceof RenamePartContext rename) {
                return rename(rename, table);
            }
            return table.withDefinition(
                    table.definition().toBuilder().comment(Names.text(clause.getStop())).build());
        } catch (UserError error) {
            throw Positions.place(Positions.of(clause), error);
        }
    }

    private TableMetadata addColumns(AddColumnsContext add, TableMetadata table, Instant now) {
        Constraints constraints = Variables.constraints(context.config());
        TableMetadata next = table;
        for (DeclaredColumnContext written : add.declaredColumn()) {
            ColumnDefinition column = ColumnReader.read(written, constraints, warnings);
            if (add.ifNotExists() != null && next.definition().find(column.name()).isPresent()) {
                continue;
            }
            ColumnChanges.Addition addition =
                    new ColumnChanges.Addition(
                            column,
                            ColumnReader.keyWord(written).isPresent(),
                            position(add, next.definition()),
                            rollup(add.inRollup));
            next = ColumnChanges.add(next, addition, now, context.config().getLocalTimeZone());
        }
        return next;
    }

    private static @Nullable Integer position(AddColumnsContext add, TableDefinition table) {
        if (add.after != null) {
            return table.position(Names.of(add.after)) + 1;
        }
        return add.FIRST() == null ? null : 0;
    }

    private TableMetadata dropColumn(DropColumnContext drop, TableMetadata table) {
        String name = Names.of(drop.name);
        if (drop.ifExists() != null && table.definition().find(name).isEmpty()) {
            return table;
        }
        String rollup = rollup(drop.inRollup);
        return rollup == null
                ? ColumnChanges.drop(table, name)
                : ColumnChanges.dropFromRollup(table, rollup, name);
    }

    /** MODIFY, and MySQL's CHANGE, which also renames. */
    private TableMetadata changeColumn(ChangeColumnContext change, TableMetadata table) {
        TableDefinition definition = table.definition();
        DeclaredColumnContext written = change.declaredColumn();
        IdentifierContext name =
                change.identifier() == null ? written.identifier() : change.identifier();
        ColumnDefinition old = definition.columns().get(definition.position(Names.of(name)));
        if (written == null) {
            return ColumnChanges.modify(table, old.withComment(Names.text(change.getStop())));
        }
        if (ColumnReader.keyWord(written).isPresent() && !definition.inKey(old.name())) {
            throw new UserError(
                    "Column '%s' cannot become a key. Remove KEY.".formatted(old.name()));
        }
        ColumnDefinition column =
                ColumnReader.read(written, Variables.constraints(context.config()), warnings);
        TableMetadata next = ColumnChanges.modify(table, column.withName(old.name()));
        return change.CHANGE() == null || column.name().equals(old.name())
                ? next
                : ColumnChanges.rename(next, old.name(), column.name());
    }

    private TableMetadata rename(RenamePartContext rename, TableMetadata table) {
        String from = Names.of(rename.from);
        String to = Names.of(rename.to);
        if (rename.COLUMN() != null) {
            return ColumnChanges.rename(table, from, to);
        }
        IndexChanges.checkName(target, to);
        return Indexes.rename(table, from, to);
    }

    /** Null for the base, which goes by the table's name. */
    private @Nullable String rollup(@Nullable IdentifierContext written) {
        return written == null || Names.of(written).equalsIgnoreCase(target.name().name())
                ? null
                : Names.of(written);
    }

    private <T extends AlterationContext> Stream<T> all(Class<T> kind) {
        return statement.getRuleContexts(kind).stream();
    }

    private static UserError unsupported(OtherAlterationContext clause) {
        UnsupportedAlterationContext start = clause.unsupportedAlteration();
        String remedy;
        if (start.ADD() != null || start.DROP() != null) {
            remedy =
                    "Tables have no secondary indexes or constraints; ADD ROLLUP gives another sort order.";
        } else if (start.MODIFY() != null && start.COLUMN() != null) {
            return Positions.error(
                    clause,
                    "MODIFY COLUMN takes a column's new definition, or its name and a COMMENT. It cannot move the column, or change it in one rollup only.");
        } else if (start.REPLACE() != null) {
            remedy = "Use INSERT OVERWRITE, or swap tables with RENAME TABLE.";
        } else {
            remedy =
                    "Create a table as you want it, copy the rows, and swap the two with RENAME TABLE.";
        }
        return Positions.error(
                clause,
                "ALTER TABLE ... %s is not supported. %s"
                        .formatted(SqlText.of(start).toUpperCase(Locale.ROOT), remedy));
    }
}
