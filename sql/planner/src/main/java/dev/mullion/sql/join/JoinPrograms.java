package dev.mullion.sql.join;

import dev.mullion.sql.rel.Rules;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Snapshot;
import org.apache.flink.table.planner.plan.nodes.FlinkConventions;
import org.apache.flink.table.planner.plan.nodes.logical.FlinkLogicalJoin;
import org.apache.flink.table.planner.plan.optimize.program.BatchOptimizeContext;
import org.apache.flink.table.planner.plan.optimize.program.FlinkBatchProgram;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/** Puts the join rules into the batch optimizer. */
public final class JoinPrograms {
    private static final RelOptRule TO_PHYSICAL =
            Rules.converter(
                    JoinNode.class, FlinkConventions.LOGICAL(), FlinkConventions.BATCH_PHYSICAL());

    private JoinPrograms() {}

    /** Comes after all other rules have been installed. */
    public static void install(FlinkChainedProgram<BatchOptimizeContext> program) {
        HintKeeping.install(program);
        program.addBefore(
                FlinkBatchProgram.JOIN_REWRITE(),
                "join_order",
                (root, context) -> JoinOrder.improve(root));
        program.addBefore(
                FlinkBatchProgram.PHYSICAL(),
                "own_joins",
                (root, context) ->
                        fromLeaves(root, node -> takeOver(PlannedScans.withPrunedSize(node))));
        Rules.add(program, FlinkBatchProgram.PHYSICAL(), TO_PHYSICAL);
        program.addLast(
                "placement",
                (root, context) ->
                        fromLeaves(root, node -> node instanceof Placed own ? own.place() : node));
    }

    /** Lookup joins stay Flink's. */
    private static RelNode takeOver(RelNode node) {
        return node instanceof FlinkLogicalJoin join
                        && ShortcutUtils.unwrapTableConfig(join).get(JoinOptions.BLOCKS)
                        && !(join.getRight() instanceof Snapshot)
                        && !JoinHints.asksForFlinks(join)
                        && Equalities.of(join).canBeHashed()
                ? JoinNode.replacing(join)
                : node;
    }

    private static RelNode fromLeaves(RelNode node, UnaryOperator<RelNode> change) {
        return change.apply(Rules.withInputs(node, input -> fromLeaves(input, change)));
    }
}
