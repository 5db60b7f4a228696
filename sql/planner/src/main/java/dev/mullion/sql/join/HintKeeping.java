package dev.mullion.sql.join;

import dev.mullion.sql.rel.Rules;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelHintsPropagator;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.tools.RuleSets;
import org.apache.flink.table.planner.plan.optimize.program.BatchOptimizeContext;
import org.apache.flink.table.planner.plan.optimize.program.FlinkBatchProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;
import org.apache.flink.table.planner.plan.rules.logical.FlinkAggregateJoinTransposeRule;
import org.apache.flink.table.planner.plan.rules.logical.ProjectSemiAntiJoinTransposeRule;

/** Runs those of Flink's rules that rebuild a join without its hints, and puts the hints back. */
final class HintKeeping extends RelOptRuleCall {
    private final RelOptRuleCall match;

    private HintKeeping(RelOptRule rule, RelOptRuleCall match) {
        super(match.getPlanner(), rule.getOperand(), match.rels, Map.of());
        this.match = match;
    }

    static void install(FlinkChainedProgram<BatchOptimizeContext> program) {
        for (String phase :
                List.of(FlinkBatchProgram.PROJECT_REWRITE(), FlinkBatchProgram.LOGICAL())) {
            wrap(program, phase, ProjectSemiAntiJoinTransposeRule.INSTANCE, LogicalProject.class);
        }
        wrap(
                program,
                FlinkBatchProgram.LOGICAL(),
                FlinkAggregateJoinTransposeRule.EXTENDED,
                LogicalAggregate.class);
    }

    private static void wrap(
            FlinkChainedProgram<BatchOptimizeContext> program,
            String phase,
            RelOptRule rule,
            Class<? extends RelNode> aboveJoin) {
        program.getFlinkRuleSetProgram(phase).get().remove(RuleSets.ofList(rule));
        Rules.add(
                program,
                phase,
                Rules.rule(
                        rule + "WithHints",
                        aboveJoin,
                        LogicalJoin.class,
                        match -> {
                            if (rule.getOperand().matches(match.rel(0)) && rule.matches(match)) {
                                rule.onMatch(new HintKeeping(rule, match));
                            }
                        }));
    }

    @Override
    public void transformTo(RelNode result, Map<RelNode, RelNode> equal, RelHintsPropagator hints) {
        match.transformTo(hinted(result, match.<Join>rel(1).getHints()), equal, hints);
    }

    private static RelNode hinted(RelNode node, List<RelHint> hints) {
        if (hints.isEmpty()) {
            return node;
        }
        return node instanceof Join join
                ? join.withHints(hints)
                : Rules.withInputs(node, input -> hinted(input, hints));
    }
}
