package dev.mullion.sql.block;

import dev.mullion.columnar.block.Block;
import dev.mullion.runtime.block.BlockBorders;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeConfig;
import org.apache.flink.table.planner.plan.nodes.exec.InputProperty;

/** UNION ALL of blocks. */
final class BlockUnionExecNode extends BlockExecNode {
    private final List<RelNode> inputs;

    BlockUnionExecNode(BlockRel node) {
        super(node, Collections.nCopies(node.getInputs().size(), InputProperty.DEFAULT));
        inputs = node.getInputs();
    }

    @Override
    protected Transformation<Block> translateToBlocks(PlannerBase planner, ExecNodeConfig config) {
        List<Transformation<Block>> branches = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            branches.add(
                    BlockBorders.counted(
                            blocksOf(getInputEdges().get(i), planner, config),
                            String.valueOf(inputs.get(i).getId())));
        }
        return new UnionTransformation<>(branches);
    }
}
