package dev.mullion.sql.statement.schema;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionParser.AlterTableContext;
import dev.mullion.sql.grammar.MullionParser.CancelAlterContext;
import dev.mullion.sql.grammar.MullionParser.CompactContext;
import dev.mullion.sql.grammar.MullionParser.CreateAsynchronousViewContext;
import dev.mullion.sql.grammar.MullionParser.CreateMaterializedViewContext;
import dev.mullion.sql.grammar.MullionParser.DeleteStatementContext;
import dev.mullion.sql.grammar.MullionParser.DropMaterializedViewContext;
import dev.mullion.sql.grammar.MullionParser.RecoverDatabaseContext;
import dev.mullion.sql.grammar.MullionParser.RecoverPartitionContext;
import dev.mullion.sql.grammar.MullionParser.RecoverTableContext;
import dev.mullion.sql.grammar.MullionParser.SetFrontendConfigContext;
import dev.mullion.sql.grammar.MullionParser.UpdateStatementContext;
import dev.mullion.sql.grammar.MullionParser.WordContext;
import dev.mullion.sql.grammar.MullionParserBaseVisitor;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import dev.mullion.sql.planner.PlanningContext;
import dev.mullion.sql.statement.Answer;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.Databases;
import dev.mullion.sql.statement.PartitionChoice;
import dev.mullion.sql.statement.Target;
import dev.mullion.sql.statement.definition.TableReader;
import dev.mullion.sql.statement.write.Delete;
import dev.mullion.sql.statement.write.Update;
import dev.mullion.store.RecycleBin;
import dev.mullion.store.partition.Partitions;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.antlr.v4.runtime.Token;
import org.apache.flink.table.operations.Operation;
import org.jspecify.annotations.Nullable;

/** Turns a statement that changes or maintains stored tables into the operation that runs it. */
public final class TableChanges extends MullionParserBaseVisitor<Operation> {
    private final PlanningContext context;

    public TableChanges(PlanningContext context) {
        this.context = context;
    }

    @Override
    public Operation visitDeleteStatement(DeleteStatementContext statement) {
        return new Delete(statement.delete(), context).operation();
    }

    @Override
    public Operation visitUpdateStatement(UpdateStatementContext statement) {
        return new Update(statement.update(), context).operation();
    }

    @Override
    public Operation visitAlterTable(AlterTableContext statement) {
        return new AlterTable(statement, context).operation();
    }

    @Override
    public Operation visitCreateMaterializedView(CreateMaterializedViewContext statement) {
        return new IndexChanges(context).createView(statement);
    }

    @Override
    public Operation visitCreateAsynchronousView(CreateAsynchronousViewContext statement) {
        throw Positions.error(
                statement,
                "Asynchronous materialized views (with BUILD, REFRESH, KEY, PARTITION BY, DISTRIBUTED BY or a column list) are not supported."
                        + " Without those clauses, a view of one table is kept up to date by every load."
                        + " For other queries, use CREATE TABLE ... AS and INSERT OVERWRITE.");
    }

    @Override
    public Operation visitDropMaterializedView(DropMaterializedViewContext statement) {
        return new IndexChanges(context).dropView(statement);
    }

    @Override
    public Operation visitCancelAlter(CancelAlterContext statement) {
        return new IndexChanges(context).cancel(statement);
    }

    @Override
    public Operation visitCompact(CompactContext statement) {
        if (statement.WHERE() != null
                && !(Names.of(statement.word()) + "=" + Names.text(statement.getStop()))
                        .matches("(?i)type=(base|cumulative|full)")) {
            throw Positions.error(
                    statement.word(),
                    "Write WHERE type = 'BASE', 'CUMULATIVE' or 'FULL', or leave it out.");
        }
        Target target = Target.of(statement.qualifiedName(), context.catalogs());
        var unused = target.table();
        List<String> partitions = PartitionChoice.names(statement.partitionChoice());
        return Command.of(() -> target.warehouse().upkeep().compact(target.name(), partitions));
    }

    @Override
    public Command visitRecoverDatabase(RecoverDatabaseContext statement) {
        RecycleBin bin = Databases.warehouse(context.catalogs()).recycleBin();
        return () ->
                new Answer.Done(
                        0,
                        bin.recoverDatabase(
                                Names.of(statement.name),
                                id(statement.id),
                                name(statement.newName)));
    }

    @Override
    public Command visitRecoverTable(RecoverTableContext statement) {
        Target target = Target.of(statement.qualifiedName(), context.catalogs());
        RecycleBin bin = target.warehouse().recycleBin();
        return () ->
                new Answer.Done(
                        0,
                        bin.recoverTable(target.name(), id(statement.id), name(statement.newName)));
    }

    @Override
    public Command visitRecoverPartition(RecoverPartitionContext statement) {
        Partitions partitions =
                PartitionChanges.of(Target.of(statement.qualifiedName(), context.catalogs()));
        return () ->
                new Answer.Done(
                        0,
                        partitions.recover(
                                Names.of(statement.name),
                                id(statement.id),
                                name(statement.newName)));
    }

    @Override
    public Operation visitSetFrontendConfig(SetFrontendConfigContext statement) {
        Map<String, String> values = TableReader.properties(statement.propertyList());
        return Command.of(() -> Databases.warehouse(context.catalogs()).settings().set(values));
    }

    private static OptionalLong id(@Nullable Token digits) {
        try {
            return digits == null
                    ? OptionalLong.empty()
                    : OptionalLong.of(Long.parseLong(digits.getText()));
        } catch (NumberFormatException tooLarge) {
            throw new UserError(
                    "There is no id "
                            + Objects.requireNonNull(digits).getText()
                            + " in the recycle bin.",
                    tooLarge);
        }
    }

    private static @Nullable String name(@Nullable WordContext word) {
        return word == null ? null : Names.of(word);
    }
}
