package dev.mullion.cli;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.job.ResultColumn;
import dev.mullion.sql.planner.MullionEnvironment;
import dev.mullion.sql.statement.Answer;
import dev.mullion.sql.statement.Command;
import dev.mullion.sql.statement.Writes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.table.api.ResultKind;
import org.apache.flink.table.api.internal.TableResultImpl;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.flink.table.operations.ExecutableOperation;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.operations.StatementSetOperation;
import org.apache.flink.table.operations.command.ResetOperation;
import org.apache.flink.table.operations.command.SetOperation;
import org.jspecify.annotations.Nullable;

/** Runs any operation but a query to its end: ours, and those that Flink's parser makes. */
final class Operations {
    private final MullionEnvironment tables;
    private final Configuration initialSettings;

    /**
     * @param initialSettings what RESET goes back to
     */
    Operations(MullionEnvironment tables, Configuration initialSettings) {
        this.tables = tables;
        this.initialSettings = initialSettings;
    }

    Answer run(Operation operation) {
        if (operation instanceof SetOperation set) {
            checkMode(set);
        }
        if (operation instanceof Command command) {
            return withContext(command::answer);
        } else if (operation instanceof SetOperation set) {
            return set(set);
        } else if (operation instanceof ResetOperation reset) {
            return reset(reset.getKey());
        }
        List<? extends Operation> parts =
                operation instanceof StatementSetOperation set
                        ? set.getOperations()
                        : List.of(operation);
        if (parts.stream().allMatch(Operations::isInsert)) {
            shipJars();
            var inserts = parts.stream().map(ModifyOperation.class::cast).toList();
            return Writes.run(tables.getPlanner(), inserts);
        }
        return answer(tables.executeInternal(operation));
    }

    /** Lets the next job load the jars of ADD JAR and CREATE FUNCTION. */
    void shipJars() {
        var unused = withContext(((Command) () -> Answer.OK)::answer);
    }

    private static boolean isInsert(Operation operation) {
        return operation instanceof SinkModifyOperation write
                && !write.isDelete()
                && !write.isUpdate();
    }

    private static Answer answer(TableResultInternal result) {
        if (result.getJobClient().isPresent()) {
            result.getJobClient().get().getJobExecutionResult().join();
            return Answer.OK;
        }
        if (result.getResultKind() == ResultKind.SUCCESS) {
            return Answer.OK;
        }
        List<@Nullable Object[]> rows = new ArrayList<>();
        result.collect()
                .forEachRemaining(
                        row ->
                                rows.add(
                                        IntStream.range(0, row.getArity())
                                                .mapToObj(row::getField)
                                                .toArray()));
        return new Answer.Rows(
                result.getResolvedSchema().getColumns().stream()
                        .map(
                                column ->
                                        new ResultColumn(
                                                column.getName(),
                                                column.getDataType().getLogicalType()))
                        .toList(),
                rows);
    }

    private static void checkMode(SetOperation set) {
        if (set.getKey().equals(Optional.of(ExecutionOptions.RUNTIME_MODE.key()))
                && !set.getValue().orElseThrow().matches("(?i)batch|streaming")) {
            throw new UserError("Set 'execution.runtime-mode' to 'batch' or 'streaming'.");
        }
    }

    private Answer set(SetOperation set) {
        if (set.getKey().isPresent()) {
            tables.getConfig().set(set.getKey().get(), set.getValue().orElseThrow());
            return Answer.OK;
        }
        List<@Nullable Object[]> rows = new ArrayList<>();
        new TreeMap<>(tables.getConfig().toMap())
                .forEach((key, value) -> rows.add(new Object[] {key, value}));
        return Answer.Rows.ofText(List.of("key", "value"), rows);
    }

    private Answer reset(Optional<String> key) {
        Configuration settings = tables.getConfig().getConfiguration();
        for (String name : key.map(Set::of).orElseGet(settings::keySet)) {
            settings.removeKey(name);
            if (initialSettings.containsKey(name)) {
                settings.setString(name, initialSettings.getString(name, ""));
            }
        }
        return Answer.OK;
    }

    /** A table environment shows its context only to an operation that it runs. */
    private Answer withContext(Function<ExecutableOperation.Context, Answer> work) {
        var operation =
                new ExecutableOperation() {
                    Answer answer = Answer.OK;

                    @Override
                    public TableResultInternal execute(Context context) {
                        answer = work.apply(context);
                        return TableResultImpl.TABLE_RESULT_OK;
                    }

                    @Override
                    public String asSummaryString() {
                        return "Session statement";
                    }
                };
        tables.executeInternal(operation);
        return operation.answer;
    }
}
