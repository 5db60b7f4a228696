package dev.mullion.sql.planner;

import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.tools.RuleSets;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.planner.plan.optimize.program.BatchOptimizeContext;
import org.apache.flink.table.planner.plan.optimize.program.FlinkBatchProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkRuleSetProgram;
import org.apache.flink.table.planner.plan.rules.physical.batch.BatchPhysicalNestedLoopJoinRule;

/**
 * Flink's nested loop join, but never for a join with an equality. Flink prefers it for inputs that
 * it expects to be tiny, and one wrong estimate then costs quadratic time.
 */
public final class ThetaOnlyNestedLoopRule extends BatchPhysicalNestedLoopJoinRule {
    public static final ConfigOption<Boolean> ALWAYS_HASH =
            ConfigOptions.key("mullion.join.always-use-equalities")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription("Whether a join with an equality is always hashed or merged.");

    static void install(FlinkChainedProgram<BatchOptimizeContext> program, ReadableConfig config) {
        if (config.get(ALWAYS_HASH)) {
            FlinkRuleSetProgram<BatchOptimizeContext> physical =
                    program.getFlinkRuleSetProgram(FlinkBatchProgram.PHYSICAL()).get();
            physical.remove(RuleSets.ofList(BatchPhysicalNestedLoopJoinRule.INSTANCE()));
            physical.add(RuleSets.ofList(new ThetaOnlyNestedLoopRule()));
        }
    }

    @Override
    public boolean matches(RelOptRuleCall call) {
        return call.<Join>rel(0).analyzeCondition().pairs().isEmpty() && super.matches(call);
    }
}
