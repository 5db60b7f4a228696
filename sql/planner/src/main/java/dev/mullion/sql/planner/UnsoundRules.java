package dev.mullion.sql.planner;

import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.tools.RuleSets;
import org.apache.flink.table.planner.plan.optimize.program.FlinkBatchProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;

/** The rules of Flink's optimizer that can change a result. */
final class UnsoundRules {
    private UnsoundRules() {}

    /** These drop a LEFT JOIN whose columns a later ON reads outside its equalities. */
    static void remove(FlinkChainedProgram<?> batchOrStream) {
        batchOrStream
                .getFlinkRuleSetProgram(FlinkBatchProgram.LOGICAL())
                .get()
                .remove(
                        RuleSets.ofList(
                                CoreRules.PROJECT_JOIN_JOIN_REMOVE,
                                CoreRules.AGGREGATE_JOIN_JOIN_REMOVE));
    }
}
