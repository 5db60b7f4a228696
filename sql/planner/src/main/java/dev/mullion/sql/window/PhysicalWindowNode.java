package dev.mullion.sql.window;

import dev.mullion.runtime.block.BlockOptions;
import dev.mullion.runtime.window.WindowOptions;
import dev.mullion.runtime.window.WindowSteps;
import dev.mullion.sql.block.BlockRel;
import dev.mullion.sql.block.InPlace;
import dev.mullion.sql.explain.SelfExplaining;
import dev.mullion.sql.join.Placed;
import dev.mullion.sql.join.Placement;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/** A window that asks nothing of its input's order or distribution, as it does both itself. */
final class PhysicalWindowNode extends WindowNode implements BlockRel, SelfExplaining, Placed {
    /**
     * Below this many bytes of sort space for each estimated row, no partition is worth sharing. It
     * is several times a row's real weight, since estimates after a filter are often too low.
     */
    private static final int BYTES_PER_ESTIMATED_ROW = 1000;

    /** Beyond this a bucket may hide a hot key, which only the shuffle can spread. */
    private static final double MAX_SKEW = 1.25;

    /** Whether each partition is on one worker already. */
    final boolean placed;

    PhysicalWindowNode(RelTraitSet traits, RelNode input, WindowSpec spec) {
        this(traits, input, spec, false);
    }

    private PhysicalWindowNode(RelTraitSet traits, RelNode input, WindowSpec spec, boolean placed) {
        super(traits, input, spec);
        this.placed = placed;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new PhysicalWindowNode(traits, sole(inputs), spec, placed);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).itemIf("placed", true, placed);
    }

    @Override
    public RelNode place() {
        return InPlace.input(getInput(), spec.partition(), MAX_SKEW)
                .<RelNode>map(input -> new PhysicalWindowNode(traitSet, input, spec, true))
                .orElse(this);
    }

    @Override
    public Optional<Placement> placement() {
        return placed ? InPlace.output(this, spec.passed()) : Optional.empty();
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
        return new WindowLines(spec, surroundings.inputColumns())
                .steps(
                        stepIds(),
                        mayShareBins() && surroundings.workers() > 1,
                        placed,
                        surroundings);
    }

    private WindowSteps stepIds() {
        return new WindowSteps(getId(), getInput().getId());
    }

    private boolean mayShareBins() {
        TableConfig config = ShortcutUtils.unwrapTableConfig(this);
        double rows = getCluster().getMetadataQuery().getRowCount(getInput());
        return config.get(WindowOptions.SHARE_PARTITIONS)
                && !placed
                && spec.limit() == null
                && (spec.partition().isEmpty()
                        || rows * BYTES_PER_ESTIMATED_ROW > BlockOptions.heapBytes(config, 1));
    }
}
