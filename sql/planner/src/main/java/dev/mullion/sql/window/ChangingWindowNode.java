package dev.mullion.sql.window;

import dev.mullion.sql.explain.SelfExplaining;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalGroupTableAggregate;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;

/**
 * A streaming window that corrects its results. To Flink it is a table aggregate, which takes and
 * gives any change and promises nothing. Flink's OVER node promises that no value ever changes.
 */
final class ChangingWindowNode extends StreamPhysicalGroupTableAggregate implements SelfExplaining {
    private final StreamSpec spec;

    ChangingWindowNode(RelTraitSet traits, RelNode input, StreamSpec spec) {
        super(
                input.getCluster(),
                traits,
                input,
                spec.rowType(input),
                new int[0],
                JavaScalaConversionUtil.toScala(List.<AggregateCall>of()));
        this.spec = spec;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new ChangingWindowNode(traits, sole(inputs), spec);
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
