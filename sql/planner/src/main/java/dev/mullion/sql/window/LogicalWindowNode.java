package dev.mullion.sql.window;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.planner.plan.nodes.logical.FlinkLogicalRel;

/** A window in either of the two logical conventions, Calcite's and Flink's. */
final class LogicalWindowNode extends WindowNode implements FlinkLogicalRel {
    LogicalWindowNode(RelTraitSet traits, RelNode input, WindowSpec spec) {
        super(traits, input, spec);
    }

    static LogicalWindowNode over(RelNode input, WindowSpec spec) {
        return new LogicalWindowNode(input.getCluster().traitSetOf(Convention.NONE), input, spec);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new LogicalWindowNode(traits, sole(inputs), spec);
    }
}
