package dev.mullion.sql.aggregate;

import dev.mullion.sql.group.GroupCalls;
import dev.mullion.sql.rel.Rules;
import dev.mullion.sql.window.WindowAggregates;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.flink.table.planner.plan.optimize.program.BatchOptimizeContext;
import org.apache.flink.table.planner.plan.optimize.program.FlinkBatchProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;

/** The phase of the batch optimizer that leaves to Flink whatever aggregation is still logical. */
public final class AggregatePrograms {
    /** Phases that look for an {@link OwnAggregate} go before this one. */
    public static final String LOWERING = "lower_aggregates";

    private AggregatePrograms() {}

    public static void install(FlinkChainedProgram<BatchOptimizeContext> program) {
        program.addBefore(
                FlinkBatchProgram.DEFAULT_REWRITE(),
                "window_aggregates",
                (root, context) -> WindowAggregates.expand(root));
        program.addBefore(
                FlinkBatchProgram.LOGICAL(),
                LOWERING,
                (root, context) -> lower(root, GroupCalls::canRun));
    }

    /**
     * @param ours the aggregations that our own operator will run
     */
    public static RelNode lower(RelNode plan, Predicate<LogicalAggregate> ours) {
        RelNode node = Rules.withInputs(plan, input -> lower(input, ours));
        return node instanceof LogicalAggregate aggregate
                        && OwnAggregate.occursIn(aggregate)
                        && !ours.test(aggregate)
                ? OwnAggregate.lower(aggregate)
                : node;
    }
}
