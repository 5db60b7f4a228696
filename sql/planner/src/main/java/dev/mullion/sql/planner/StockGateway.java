package dev.mullion.sql.planner;

import dev.mullion.sql.dialect.ShownObjects;
import dev.mullion.sql.explain.Explain;
import dev.mullion.sql.statement.Command;
import java.util.List;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.flink.table.api.internal.TableResultUtils;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.UseModulesOperation;
import org.apache.flink.table.operations.command.SetOperation;
import org.apache.flink.util.CollectionUtil;

/** Puts our operations into the forms that Flink's SQL gateway, and so its client, can take. */
final class StockGateway {
    private static final String EXECUTOR =
            "org.apache.flink.table.gateway.service.operation.OperationExecutor";

    private StockGateway() {}

    static boolean is(Class<?> caller) {
        return caller.getName().equals(EXECUTOR);
    }

    static Operation adapt(Operation operation) {
        if (operation instanceof QueryOperation query) {
            return ShownObjects.in(query);
        }
        return operation instanceof Command command && !(operation instanceof SetOperation)
                ? new AllowedInInitFile(command)
                : operation;
    }

    /** The client aligns text on the right, so the lines of a plan are made equally long. */
    private static TableResultInternal keepIndentation(TableResultInternal result) {
        if (!result.getResolvedSchema().getColumnNames().equals(List.of(Explain.COLUMN.name()))) {
            return result;
        }
        List<String> lines =
                CollectionUtil.iteratorToList(result.collect()).stream()
                        .map(row -> String.valueOf(row.getField(0)))
                        .toList();
        int width = lines.stream().mapToInt(String::length).max().orElse(0);
        return TableResultUtils.buildStringArrayResult(
                Explain.COLUMN.name(),
                lines.stream()
                        .map(line -> line + " ".repeat(width - line.length()))
                        .toArray(String[]::new));
    }

    /** An init file may hold only operations of certain classes, of which this is the simplest. */
    private static final class AllowedInInitFile extends UseModulesOperation {
        private final Command command;

        AllowedInInitFile(Command command) {
            super(List.of());
            this.command = command;
        }

        @Override
        public TableResultInternal execute(Context context) {
            return keepIndentation(command.execute(context));
        }

        @Override
        public String asSummaryString() {
            return command.asSummaryString();
        }
    }
}
