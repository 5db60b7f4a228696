package dev.mullion.sql.join;

import dev.mullion.columnar.join.Side;
import dev.mullion.runtime.block.BlockOptions;
import dev.mullion.sql.block.BlockRel;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rex.RexUtil;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/**
 * Decides which inputs a join computes in its own operator: those that stay where they are, and
 * consist of scans, calculations and joins. That has to wait until Flink has merged equal subplans.
 */
public final class Fusion {
    private final IdentityHashMap<RelNode, Integer> readers = new IdentityHashMap<>();

    private Fusion() {}

    public static void decide(List<RelNode> plans) {
        Fusion fusion = new Fusion();
        plans.forEach(fusion::count);
        for (RelNode node : fusion.readers.keySet()) {
            if (!ShortcutUtils.unwrapTableConfig(node).get(BlockOptions.HAND_OVER)) {
                continue;
            }
            if (node instanceof Fusing own && fusion.suits(node.getInput(0), false)) {
                own.allowFusion();
            }
            if (node instanceof JoinNode join) {
                for (Side side : Side.values()) {
                    if (join.strategy().stays(side) && fusion.suits(join.input(side), false)) {
                        join.fused.add(side);
                    }
                }
            }
        }
    }

    private void count(RelNode node) {
        if (readers.merge(node, 1, Integer::sum) == 1) {
            node.getInputs().forEach(this::count);
        }
    }

    /**
     * What has other readers would be computed again, which only a plain scan is cheap enough for.
     */
    private boolean suits(RelNode node, boolean sharedAbove) {
        boolean shared = sharedAbove || readers.getOrDefault(node, 0) > 1;
        if (node instanceof Calc calc && node instanceof BlockRel) {
            return (!shared
                            || calc.getProgram().getExprList().stream()
                                    .allMatch(RexUtil::isDeterministic))
                    && suits(calc.getInput(), shared);
        }
        return node instanceof JoinNode ? !shared : Scans.tableOf(node).isPresent();
    }
}
