package dev.mullion.sql.window;

import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;

/** A window in the plan. It is no Calcite {@code Window}, so none of Flink's rules take it. */
abstract class WindowNode extends SingleRel {
    final WindowSpec spec;

    WindowNode(RelTraitSet traits, RelNode input, WindowSpec spec) {
        super(input.getCluster(), traits, input);
        this.spec = spec;
    }

    @Override
    protected final RelDataType deriveRowType() {
        return spec.rowType(getInput());
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("spec", spec);
    }

    @Override
    public final RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery metadata) {
        double rows = metadata.getRowCount(getInput());
        return planner.getCostFactory().makeCost(rows, rows * getRowType().getFieldCount(), 0);
    }
}
