package dev.mullion.sql.join;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.planner.plan.optimize.program.BatchOptimizeContext;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;

/** Puts the join rules into the batch optimizer. */
public final class JoinPrograms {
    private JoinPrograms() {}

    /** Comes after all other rules have been installed. */
    public static void install(FlinkChainedProgram<BatchOptimizeContext> program) {
        program.addLast(
                "placement",
                (root, context) ->
                        fromLeaves(root, node -> node instanceof Placed own ? own.place() : node));
    }

    private static RelNode fromLeaves(RelNode node, UnaryOperator<RelNode> change) {
        List<RelNode> inputs =
                node.getInputs().stream().map(input -> fromLeaves(input, change)).toList();
        return change.apply(
                inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs));
    }
}
