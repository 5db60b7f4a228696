package dev.mullion.sql.window;

import dev.mullion.runtime.window.WindowOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptRuleOperand;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.ConverterRule;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.tools.RuleSets;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.planner.plan.nodes.FlinkConventions;
import org.apache.flink.table.planner.plan.optimize.program.BatchOptimizeContext;
import org.apache.flink.table.planner.plan.optimize.program.FlinkBatchProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkOptimizeProgram;
import org.apache.flink.table.planner.plan.rules.logical.FlinkFilterProjectTransposeRule;

/**
 * Puts the window rules into the batch optimizer, ahead of Flink's own, which then find nothing.
 */
public final class WindowPrograms {
    private static final RelOptRule PUSH_FILTER =
            rule(
                    "PushPartitionFilter",
                    Filter.class,
                    LogicalWindowNode.class,
                    FilterRules::pushPartitionFilter);
    private static final RelOptRule LIMIT_ROWS =
            rule("LimitWindowRows", Filter.class, LogicalWindowNode.class, FilterRules::limitRows);
    private static final RelOptRule TRIM =
            rule("TrimWindow", Project.class, LogicalWindowNode.class, ProjectionRules::trim);
    private static final RelOptRule ABSORB =
            rule("AbsorbProjection", PhysicalWindowNode.class, Calc.class, ProjectionRules::absorb);
    private static final RelOptRule TO_LOGICAL =
            converter(Convention.NONE, FlinkConventions.LOGICAL(), LogicalWindowNode::new);
    private static final RelOptRule TO_PHYSICAL =
            converter(
                    FlinkConventions.LOGICAL(),
                    FlinkConventions.BATCH_PHYSICAL(),
                    PhysicalWindowNode::new);

    private interface NodeFactory {
        RelNode create(RelTraitSet traits, RelNode input, WindowSpec spec);
    }

    private WindowPrograms() {}

    public static void install(
            FlinkChainedProgram<BatchOptimizeContext> program, ReadableConfig config) {
        boolean shareSorts = config.get(WindowOptions.SHARE_SORTS);

        program.addBefore(
                FlinkBatchProgram.DEFAULT_REWRITE(),
                "split_windows",
                rewrite(
                        List.of(
                                rule(
                                        "SplitWindows",
                                        LogicalProject.class,
                                        RelNode.class,
                                        match -> SplitWindowsRule.apply(match, shareSorts)))));
        if (config.get(WindowOptions.PUSH_DOWN)) {
            program.addBefore(
                    FlinkBatchProgram.PREDICATE_PUSHDOWN(),
                    "window_filters",
                    rewrite(
                            List.of(
                                    FlinkFilterProjectTransposeRule.INSTANCE,
                                    CoreRules.FILTER_MERGE,
                                    PUSH_FILTER)));
            addRule(program, FlinkBatchProgram.PROJECT_REWRITE(), TRIM);
        }
        if (config.get(WindowOptions.PRUNE_TOP_ROWS)) {
            program.addBefore(
                    FlinkBatchProgram.PROJECT_REWRITE(),
                    "window_limits",
                    rewrite(List.of(LIMIT_ROWS)));
        }
        addRule(program, FlinkBatchProgram.LOGICAL(), TO_LOGICAL);
        program.remove(FlinkBatchProgram.TIME_INDICATOR());
        program.addBefore(
                FlinkBatchProgram.PHYSICAL(),
                FlinkBatchProgram.TIME_INDICATOR(),
                new TimeIndicators());
        addRule(program, FlinkBatchProgram.PHYSICAL(), TO_PHYSICAL);
        addRule(program, FlinkBatchProgram.PHYSICAL_REWRITE(), ABSORB);
    }

    private static void addRule(
            FlinkChainedProgram<BatchOptimizeContext> program, String phase, RelOptRule rule) {
        program.getFlinkRuleSetProgram(phase).get().add(RuleSets.ofList(rule));
    }

    private static FlinkOptimizeProgram<BatchOptimizeContext> rewrite(List<RelOptRule> rules) {
        return (root, context) -> {
            HepPlanner planner =
                    new HepPlanner(
                            HepProgram.builder().addRuleCollection(new ArrayList<>(rules)).build(),
                            context);
            planner.setRoot(root);
            return planner.findBestExp();
        };
    }

    @SuppressWarnings(
            "deprecation") // The successor needs a generated configuration class for each rule.
    private static RelOptRule rule(
            String name,
            Class<? extends RelNode> parent,
            Class<? extends RelNode> child,
            Consumer<RelOptRuleCall> action) {
        RelOptRuleOperand pattern =
                RelOptRule.operand(parent, RelOptRule.operand(child, RelOptRule.any()));
        return new RelOptRule(pattern, name) {
            @Override
            public void onMatch(RelOptRuleCall match) {
                action.accept(match);
            }
        };
    }

    private static RelOptRule converter(Convention from, Convention to, NodeFactory factory) {
        ConverterRule.Config config =
                ConverterRule.Config.INSTANCE.withConversion(
                        LogicalWindowNode.class, from, to, "WindowTo" + to.getName());
        return new ConverterRule(config) {
            @Override
            public RelNode convert(RelNode node) {
                LogicalWindowNode window = (LogicalWindowNode) node;
                RelTraitSet traits = node.getCluster().getPlanner().emptyTraitSet().replace(to);
                return factory.create(
                        traits, RelOptRule.convert(window.getInput(), traits), window.spec);
            }
        };
    }
}
