package dev.mullion.sql.window;

import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.planner.calcite.RelTimeIndicatorConverter;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalRel;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChangelogModeInferenceProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkStreamProgram;
import org.apache.flink.table.planner.plan.optimize.program.StreamOptimizeContext;
import org.apache.flink.table.planner.plan.utils.ChangelogPlanUtils;

/** Runs the optimizer's later phases on a window's input, to learn what only they find out. */
record TrialPlans(
        FlinkChainedProgram<StreamOptimizeContext> program, StreamOptimizeContext context) {

    /** The logical plan at its end, when only true time attributes have such a type. */
    RelNode withTimeAttributes(RelNode input) {
        return RelTimeIndicatorConverter.convert(
                run(FlinkStreamProgram.LOGICAL_REWRITE(), input),
                input.getCluster().getRexBuilder(),
                false);
    }

    /** Whether such a plan gives nothing but insertions. */
    boolean onlyGrows(RelNode input) {
        RelNode physical = run(FlinkStreamProgram.PHYSICAL(), input);
        return ChangelogPlanUtils.isInsertOnly(
                (StreamPhysicalRel)
                        new FlinkChangelogModeInferenceProgram().optimize(physical, context));
    }

    private RelNode run(String phase, RelNode input) {
        return program.get(phase).get().optimize(input, context);
    }
}
