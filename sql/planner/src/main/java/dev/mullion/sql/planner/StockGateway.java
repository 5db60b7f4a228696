package dev.mullion.sql.planner;

import dev.mullion.sql.function.ShownObjects;
import dev.mullion.sql.statement.Command;
import java.util.List;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.UseModulesOperation;
import org.apache.flink.table.operations.command.SetOperation;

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

    /** An init file may hold only operations of certain classes, of which this is the simplest. */
    private static final class AllowedInInitFile extends UseModulesOperation {
        private final Command command;

        AllowedInInitFile(Command command) {
            super(List.of());
            this.command = command;
        }

        @Override
        public TableResultInternal execute(Context context) {
            return command.execute(context);
        }

        @Override
        public String asSummaryString() {
            return command.asSummaryString();
        }
    }
}
