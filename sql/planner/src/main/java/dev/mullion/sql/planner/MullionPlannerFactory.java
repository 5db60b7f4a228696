package dev.mullion.sql.planner;

import dev.mullion.columnar.UserError;
import java.util.Set;
import org.apache.calcite.plan.Context;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.delegation.PlannerFactory;

/** Stands in for Flink's planner factory, under the same identifier. */
public final class MullionPlannerFactory implements PlannerFactory {
    @Override
    public String factoryIdentifier() {
        return DEFAULT_IDENTIFIER;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public Planner create(Context context) {
        FlinkRelease.requireHere();
        return switch (context.getTableConfig().get(ExecutionOptions.RUNTIME_MODE)) {
            case BATCH -> new MullionBatchPlanner(context);
            case STREAMING -> new MullionStreamPlanner(context);
            case AUTOMATIC ->
                    throw new UserError(
                            "SQL cannot choose its own runtime mode. Set '"
                                    + ExecutionOptions.RUNTIME_MODE.key()
                                    + "' to 'batch' or 'streaming'.");
        };
    }
}
