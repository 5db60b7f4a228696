package dev.mullion.sql.planner;

import dev.mullion.connector.schema.InformationSchema;
import dev.mullion.sql.dialect.ShownObjects;
import dev.mullion.sql.grammar.MullionParser.CreateViewContext;
import dev.mullion.sql.grammar.MullionParser.ExplainContext;
import dev.mullion.sql.grammar.MullionParser.InsertContext;
import dev.mullion.sql.grammar.MullionParser.InsertStatementContext;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import dev.mullion.sql.grammar.MullionParser.SetContext;
import dev.mullion.sql.grammar.MullionParser.StatementContext;
import dev.mullion.sql.grammar.MullionParser.ValuesTermContext;
import dev.mullion.sql.job.JobPlan;
import dev.mullion.sql.job.ResultColumn;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.statement.Answer;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.stream.TemporarySettings;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.command.SetOperation;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.jspecify.annotations.Nullable;

/**
 * Gives a batch planner those statements of a streaming session that end by themselves: all but
 * queries, INSERT ... SELECT, and what plans one of them.
 */
final class BatchStatements {
    /** What drivers and tools ask of a connection. They expect no column {@code op}. */
    private static final Pattern SESSION_VALUE =
            Pattern.compile(
                    "(?i)@.*|database|schema|version|connection_id|(current_|session_|system_)?user");

    private final TableConfig config;
    private final Supplier<PlannerBase> factory;
    private @Nullable PlannerBase planner;

    BatchStatements(TableConfig config, Supplier<PlannerBase> factory) {
        this.config = config;
        this.factory = factory;
    }

    /** The batch planner, while it is at work on a statement. */
    Optional<PlannerBase> active() {
        return config.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH
                ? Optional.ofNullable(planner)
                : Optional.empty();
    }

    /** Empty if the statement is for the stream planner. */
    Optional<Operation> convert(StatementContext statement) {
        if (isStreaming(statement)) {
            return Optional.empty();
        }
        if (planner == null) {
            planner = factory.get();
        }
        PlannerBase batch = planner;
        Operation operation =
                inBatchMode(() -> ((DialectParser) batch.getParser()).convert(statement));
        if (operation instanceof SetOperation || statement instanceof SetContext) {
            return Optional.of(operation);
        } else if (operation instanceof QueryOperation query) {
            return Optional.of(
                    command(
                            () ->
                                    new Answer.Rows(
                                            ResultColumn.of(query),
                                            JobPlan.collect(
                                                    batch,
                                                    ShownObjects.in(query),
                                                    Integer.MAX_VALUE))));
        } else if (operation instanceof Command command) {
            return Optional.of(command(command::run));
        }
        // Flink gives a write to another connector to the session's own planner.
        return operation instanceof ModifyOperation ? Optional.empty() : Optional.of(operation);
    }

    private Command command(Supplier<Answer> work) {
        return () -> inBatchMode(work);
    }

    private <T> T inBatchMode(Supplier<T> work) {
        return TemporarySettings.with(
                config, ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH, work);
    }

    private static boolean isStreaming(StatementContext statement) {
        if (statement instanceof QueryStatementContext query) {
            return !isAboutMetadata(query.query());
        } else if (statement instanceof InsertStatementContext insert) {
            return isStreaming(insert.insert());
        } else if (statement instanceof ExplainContext explain) {
            return explain.query() != null
                    || (explain.insert() != null && isStreaming(explain.insert()));
        }
        return statement instanceof CreateViewContext;
    }

    private static boolean isStreaming(InsertContext insert) {
        return insert.OVERWRITE() == null
                && insert.query() != null
                && !(insert.query().queryTerm() instanceof ValuesTermContext);
    }

    private static boolean isAboutMetadata(QueryContext query) {
        List<String> words =
                SqlText.tokens(SqlText.of(query)).getTokens().stream()
                        .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
                        .map(token -> token.getText().replace("`", ""))
                        .toList();
        return words.stream().anyMatch("from"::equalsIgnoreCase)
                ? words.stream().anyMatch(InformationSchema::isNamed)
                : words.stream().anyMatch(SESSION_VALUE.asMatchPredicate());
    }
}
