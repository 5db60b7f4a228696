package dev.mullion.sql.join;

import dev.mullion.columnar.join.Side;
import dev.mullion.runtime.block.BlockOptions;
import dev.mullion.sql.block.BlockRel;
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
    private final Readers readers;

    private Fusion(List<RelNode> plans) {
        readers = new Readers(plans);
    }

    public static void decide(List<RelNode> plans) {
        Fusion fusion = new Fusion(plans);
        for (RelNode node : fusion.readers.nodes()) {
            if (!ShortcutUtils.unwrapTableConfig(node).get(BlockOptions.HAND_OVER)) {
                continue;
            }
            if (node instanceof Fusing own && fusion.suits(node.getInput(0))) {
                own.allowFusion();
            }
            if (node instanceof JoinNode join) {
                for (Side side : Side.values()) {
                    if (join.strategy().stays(side) && fusion.suits(join.input(side))) {
                        join.fused.add(side);
                    }
                }
            }
        }
    }

    /** Whether the node is a scan, with any calculations, that gives the same rows each time. */
    static boolean isScan(RelNode node) {
        if (node instanceof Calc calc && node instanceof BlockRel) {
            return calc.getProgram().getExprList().stream().allMatch(RexUtil::isDeterministic)
                    && isScan(calc.getInput());
        }
        return PlannedScans.tableOf(node).isPresent();
    }

    /**
     * What has other readers would be computed again, which only a plain scan is cheap enough for.
     */
    private boolean suits(RelNode node) {
        if (isScan(node)) {
            return true;
        }
        return !readers.isShared(node)
                && (node instanceof JoinNode
                        || node instanceof SieveNode
                        || (node instanceof Calc calc
                                && node instanceof BlockRel
                                && suits(calc.getInput())));
    }
}
