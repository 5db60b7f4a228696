package dev.mullion.sql.window;

import dev.mullion.sql.rel.Rules;
import java.util.IdentityHashMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.flink.table.planner.calcite.RelTimeIndicatorConverter;
import org.apache.flink.table.planner.plan.nodes.logical.FlinkLogicalValues;
import org.apache.flink.table.planner.plan.optimize.program.BatchOptimizeContext;
import org.apache.flink.table.planner.plan.optimize.program.FlinkOptimizeProgram;

/**
 * Flink's pass over time attributes, which refuses nodes that it does not know. It runs on the
 * parts of the plan above and below each window, with an empty table standing in for the window.
 */
final class TimeIndicators implements FlinkOptimizeProgram<BatchOptimizeContext> {
    @Override
    public RelNode optimize(RelNode root, BatchOptimizeContext context) {
        return convert(root, context.needFinalTimeIndicatorConversion());
    }

    private static RelNode convert(RelNode root, boolean materialiseOutput) {
        IdentityHashMap<RelNode, RelNode> windows = new IdentityHashMap<>();
        RelNode converted =
                RelTimeIndicatorConverter.convert(
                        hide(root, windows), root.getCluster().getRexBuilder(), materialiseOutput);
        return restore(converted, windows);
    }

    private static RelNode hide(RelNode node, IdentityHashMap<RelNode, RelNode> windows) {
        if (!(node instanceof WindowNode)) {
            return Rules.withInputs(node, input -> hide(input, windows));
        }
        RelNode window = Rules.withInputs(node, input -> convert(input, true));
        Values empty = LogicalValues.createEmpty(node.getCluster(), window.getRowType());
        RelNode standIn =
                new FlinkLogicalValues(
                        node.getCluster(),
                        node.getTraitSet(),
                        window.getRowType(),
                        empty.getTuples());
        windows.put(standIn, window);
        return standIn;
    }

    private static RelNode restore(RelNode node, IdentityHashMap<RelNode, RelNode> windows) {
        RelNode window = windows.get(node);
        return window != null ? window : Rules.withInputs(node, input -> restore(input, windows));
    }
}
