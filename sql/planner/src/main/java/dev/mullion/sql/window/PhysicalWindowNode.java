package dev.mullion.sql.window;

import dev.mullion.runtime.block.BlockOptions;
import dev.mullion.runtime.window.WindowOptions;
import dev.mullion.runtime.window.WindowSteps;
import dev.mullion.sql.block.BlockRel;
import dev.mullion.sql.explain.SelfExplaining;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/** A window that asks nothing of its input's order or distribution, as it does both itself. */
final class PhysicalWindowNode extends WindowNode implements BlockRel, SelfExplaining {
    /**
     * Below this many bytes of sort space for each estimated row, no partition is worth sharing. It
     * is several times a row's real weight, since estimates after a filter are often too low.
     */
    private static final int BYTES_PER_ESTIMATED_ROW = 1000;

    PhysicalWindowNode(RelTraitSet traits, RelNode input, WindowSpec spec) {
        super(traits, input, spec);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new PhysicalWindowNode(traits, sole(inputs), spec);
    }

    @Override
    public ExecNode<?> translateToExecNode() {
        return new WindowExecNode(this, stepIds(), mayShareBins());
    }

    /** Flink's own works only for classes that are named like its nodes. */
    @Override
    public String getRelDetailedDescription() {
        return "Window(" + spec + ")";
    }

    @Override
    public List<Step> steps(Surroundings surroundings) {
        return new WindowLines(spec, surroundings)
                .steps(stepIds(), mayShareBins() && surroundings.workers() > 1);
    }

    @Override
    public boolean takesRows() {
        return false;
    }

    private WindowSteps stepIds() {
        return new WindowSteps(getId(), getInput().getId());
    }

    private boolean mayShareBins() {
        TableConfig config = ShortcutUtils.unwrapTableConfig(this);
        double rows = getCluster().getMetadataQuery().getRowCount(getInput());
        return config.get(WindowOptions.SHARE_PARTITIONS)
                && spec.limit() == null
                && (spec.partition().isEmpty()
                        || rows * BYTES_PER_ESTIMATED_ROW > BlockOptions.heapBytes(config, 1));
    }
}
