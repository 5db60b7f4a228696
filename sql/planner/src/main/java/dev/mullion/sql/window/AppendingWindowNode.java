package dev.mullion.sql.window;

import dev.mullion.columnar.stream.StreamPlan.Mode;
import dev.mullion.sql.explain.SelfExplaining;
import dev.mullion.sql.rel.Rules;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.logical.LogicalWindow;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalOverAggregate;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalRel;

/**
 * A streaming window that puts each row out once. Flink infers changelogs only for classes that it
 * knows; this one takes and gives insertions, and passes its input's columns and keys on.
 */
final class AppendingWindowNode extends StreamPhysicalOverAggregate implements SelfExplaining {
    private final StreamSpec spec;

    AppendingWindowNode(RelTraitSet traits, RelNode input, StreamSpec spec) {
        super(
                input.getCluster(),
                traits,
                input,
                spec.rowType(input),
                new LogicalWindow(
                        input.getCluster(),
                        traits,
                        input,
                        List.of(),
                        spec.rowType(input),
                        List.of()));
        this.spec = spec;
    }

    /** Tells each such node whether an operator above it waits for the watermark. */
    static RelNode markAwaited(RelNode plan, boolean awaited) {
        boolean waits = awaited || ((StreamPhysicalRel) plan).requireWatermark();
        RelNode node = Rules.withInputs(plan, input -> markAwaited(input, waits));
        return awaited && node instanceof AppendingWindowNode window
                ? new AppendingWindowNode(
                        window.getTraitSet(), window.getInput(), window.spec.awaited())
                : node;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new AppendingWindowNode(traits, sole(inputs), spec);
    }

    @Override
    public boolean requireWatermark() {
        return spec.mode() == Mode.EVENT_TIME;
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return writer.input("input", getInput()).item("spec", spec);
    }

    @Override
    public String getRelDetailedDescription() {
        return spec.describe(this);
    }

    @Override
    public ExecNode<?> translateToExecNode() {
        return new StreamWindowExecNode(this, spec);
    }

    @Override
    public List<Step> steps(Surroundings surroundings) {
        return spec.steps(this, surroundings);
    }
}
