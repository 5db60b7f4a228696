package dev.mullion.sql.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.join.Side;
import dev.mullion.runtime.join.BroadcastJoin;
import dev.mullion.runtime.join.BucketJoin;
import dev.mullion.runtime.join.Bucketing;
import dev.mullion.runtime.join.Fragment;
import dev.mullion.runtime.join.GeneratedCondition;
import dev.mullion.runtime.join.JoinDataflow;
import dev.mullion.runtime.join.JoinSpec;
import dev.mullion.runtime.join.MappedFragment;
import dev.mullion.runtime.join.ScanFragment;
import dev.mullion.sql.block.BlockExecNode;
import dev.mullion.sql.block.CalcCompiler;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecEdge;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeConfig;
import org.apache.flink.table.planner.utils.ShortcutUtils;
import org.jspecify.annotations.Nullable;

/** Builds one operator for a join and all that is fused with it. */
final class JoinExecNode extends BlockExecNode {
    private final JoinNode root;

    JoinExecNode(JoinNode root) {
        super(root, List.of(READ_FIRST, READ_FIRST));
        this.root = root;
    }

    @Override
    @SuppressWarnings("deprecation") // Flink's own scans also get their environment in this way.
    protected Transformation<Block> translateToBlocks(PlannerBase planner, ExecNodeConfig config) {
        int workers = JoinOptions.workers(ShortcutUtils.unwrapTableConfig(root));
        JoinDataflow flow = new JoinDataflow(config, workers);
        Fragment fragment = new Translation(planner, config, flow).join(root, this);
        return flow.run(fragment, planner.getExecEnv(), root.step());
    }

    /** Goes down the physical nodes and their exec nodes side by side. */
    private record Translation(PlannerBase planner, ExecNodeConfig config, JoinDataflow flow) {
        Fragment join(JoinNode join, ExecNode<?> node) {
            Fragment left = input(join, Side.LEFT, node.getInputEdges().get(0));
            Fragment right = input(join, Side.RIGHT, node.getInputEdges().get(1));
            Bucketing bucketing = join.strategy().bucketing();
            if (bucketing != null) {
                JoinSpec spec = spec(join, join.rows(Side.LEFT) + join.rows(Side.RIGHT));
                boolean inPlace =
                        join.strategy().stays(Side.LEFT) && join.strategy().stays(Side.RIGHT);
                return new BucketJoin(spec, left, right, bucketing.count(), inPlace);
            }
            Side probe = join.strategy().stays(Side.LEFT) ? Side.LEFT : Side.RIGHT;
            return new BroadcastJoin(
                    spec(join, join.rows(probe)),
                    probe.other(),
                    probe.pick(right, left),
                    probe.pick(left, right));
        }

        private Fragment input(JoinNode join, Side side, ExecEdge edge) {
            return join.fused.contains(side)
                    ? fused(join.input(side), edge.getSource())
                    : flow.receive(
                            blocksOf(edge, planner, config),
                            join.strategy().route(side),
                            join.step(side),
                            step(join.input(side)));
        }

        private Fragment fused(RelNode rel, ExecNode<?> node) {
            Fragment fragment;
            if (rel instanceof JoinNode join) {
                fragment = join(join, node);
            } else if (rel instanceof Calc calc) {
                fragment =
                        MappedFragment.calculated(
                                fused(calc.getInput(), node.getInputEdges().get(0).getSource()),
                                CalcCompiler.compile(calc, config, loader()),
                                JoinNode.rows(calc) / JoinNode.rows(calc.getInput()));
            } else {
                fragment =
                        ScanFragment.of(
                                Scans.tableOf(rel).orElseThrow().division(), flow.workers());
            }
            return MappedFragment.counted(fragment, step(rel));
        }

        private JoinSpec spec(JoinNode join, double inputRows) {
            Equalities split = Equalities.of(join);
            return new JoinSpec(
                    split.shape(),
                    condition(join, split),
                    JoinNode.rows(join) / inputRows,
                    join.step());
        }

        private @Nullable GeneratedCondition condition(JoinNode join, Equalities split) {
            if (split.rest().isAlwaysTrue()) {
                return null;
            }
            return ConditionCompiler.compile(
                    split.rest(),
                    Equalities.rowType(join.getLeft()),
                    Equalities.rowType(join.getRight()),
                    config,
                    loader());
        }

        private ClassLoader loader() {
            return planner.getFlinkContext().getClassLoader();
        }

        private static String step(RelNode node) {
            return String.valueOf(node.getId());
        }
    }
}
