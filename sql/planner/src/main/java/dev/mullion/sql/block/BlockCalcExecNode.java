package dev.mullion.sql.block;

import dev.mullion.columnar.block.Block;
import dev.mullion.runtime.calc.BlockCalc;
import dev.mullion.runtime.calc.CalcDataflow;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.calcite.Expand;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeConfig;
import org.apache.flink.table.planner.plan.nodes.exec.InputProperty;
import org.apache.flink.table.types.logical.RowType;

/** Runs a Calc on blocks, or an Expand as one Calc for each of its projections. */
final class BlockCalcExecNode extends BlockExecNode {
    private final RelNode node;

    BlockCalcExecNode(BlockRel node) {
        super(node, List.of(InputProperty.DEFAULT));
        this.node = node;
    }

    @Override
    protected Transformation<Block> translateToBlocks(PlannerBase planner, ExecNodeConfig config) {
        return CalcDataflow.over(
                blocksOf(getInputEdges().get(0), planner, config),
                compile(config, planner.getFlinkContext().getClassLoader()),
                String.valueOf(node.getId()),
                String.valueOf(node.getInput(0).getId()));
    }

    private List<BlockCalc> compile(ExecNodeConfig config, ClassLoader loader) {
        if (node instanceof Calc calc) {
            return List.of(CalcCompiler.compile(calc, config, loader));
        }
        CalcCompiler compiler =
                new CalcCompiler(
                        (RowType) getInputEdges().get(0).getOutputType(),
                        node.getCluster().getRexBuilder(),
                        config,
                        loader);
        return ((Expand) node).projects().stream().map(row -> compiler.compile(null, row)).toList();
    }
}
