package dev.mullion.sql.rel;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptRuleOperand;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.ConverterRule;
import org.apache.calcite.tools.RuleSets;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkOptimizeContext;
import org.apache.flink.table.planner.plan.optimize.program.FlinkOptimizeProgram;

/** Short ways to write a rule, and to put it into Flink's optimizers. */
@SuppressWarnings("deprecation") // The successor of operand needs a generated class for each rule.
public final class Rules {
    /** Gets the new convention's plain traits, and the node's inputs in that convention. */
    public interface Conversion<N> {
        RelNode apply(N node, RelTraitSet plain, List<RelNode> inputs);
    }

    private Rules() {}

    public static RelOptRule rule(
            String name, Class<? extends RelNode> node, Consumer<RelOptRuleCall> action) {
        return rule(name, RelOptRule.operand(node, RelOptRule.any()), action);
    }

    public static RelOptRule rule(
            String name,
            Class<? extends RelNode> parent,
            Class<? extends RelNode> child,
            Consumer<RelOptRuleCall> action) {
        return rule(
                name,
                RelOptRule.operand(parent, RelOptRule.operand(child, RelOptRule.any())),
                action);
    }

    /** Copies a node that asks nothing of its inputs into another convention. */
    public static RelOptRule converter(
            Class<? extends RelNode> type, Convention from, Convention to) {
        return converter(type, from, to, RelNode::copy);
    }

    /** Replaces a node that asks nothing of its inputs with one of another convention. */
    public static <N extends RelNode> RelOptRule converter(
            Class<N> type, Convention from, Convention to, Conversion<N> conversion) {
        String name = type.getSimpleName() + "To" + to.getName();
        return new ConverterRule(
                ConverterRule.Config.INSTANCE.withConversion(type, from, to, name)) {
            @Override
            public RelNode convert(RelNode node) {
                RelTraitSet plain = node.getCluster().getPlanner().emptyTraitSet().replace(to);
                return conversion.apply(
                        type.cast(node),
                        plain,
                        node.getInputs().stream().map(input -> convert(input, plain)).toList());
            }
        };
    }

    /** Adds a rule to one of Flink's phases. */
    public static void add(FlinkChainedProgram<?> program, String phase, RelOptRule rule) {
        program.getFlinkRuleSetProgram(phase).get().add(RuleSets.ofList(rule));
    }

    /** A phase that applies the rules until none matches. */
    public static <C extends FlinkOptimizeContext> FlinkOptimizeProgram<C> rewrite(
            List<RelOptRule> rules) {
        return (root, context) -> {
            HepPlanner planner =
                    new HepPlanner(
                            HepProgram.builder().addRuleCollection(new ArrayList<>(rules)).build(),
                            context);
            planner.setRoot(root);
            return planner.findBestExp();
        };
    }

    /** The node over changed inputs, or the node itself if none changed. */
    public static RelNode withInputs(RelNode node, UnaryOperator<RelNode> change) {
        List<RelNode> inputs = new ArrayList<>(node.getInputs());
        inputs.replaceAll(change);
        return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
    }

    private static RelOptRule rule(
            String name, RelOptRuleOperand pattern, Consumer<RelOptRuleCall> action) {
        return new RelOptRule(pattern, name) {
            @Override
            public void onMatch(RelOptRuleCall match) {
                action.accept(match);
            }
        };
    }
}
