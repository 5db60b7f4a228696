package dev.mullion.sql.stream;

import dev.mullion.sql.rel.Rules;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.flink.table.planner.plan.nodes.FlinkConventions;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalGroupAggregateBase;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalJoin;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalUnion;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalValues;

/**
 * Flink takes an outer join of append-only tables never to delete, though it takes back each row
 * that it padded. A MAX or a top-N above it would then keep such rows. Of a union with constant
 * rows Flink assumes nothing, so the join is put into one with none.
 */
final class OuterJoins {
    private OuterJoins() {}

    static RelNode markDeleting(RelNode plan) {
        return mark(plan, false);
    }

    private static RelNode mark(RelNode plan, boolean grouped) {
        RelNode node =
                Rules.withInputs(
                        plan,
                        input ->
                                mark(
                                        input,
                                        grouped
                                                || plan
                                                        instanceof
                                                        StreamPhysicalGroupAggregateBase));
        if (!grouped
                || !(node instanceof StreamPhysicalJoin)
                || !((Join) node).getJoinType().isOuterJoin()) {
            return node;
        }
        RelOptCluster cluster = node.getCluster();
        RelTraitSet traits = cluster.traitSetOf(FlinkConventions.STREAM_PHYSICAL());
        RelNode none =
                new StreamPhysicalValues(
                        cluster,
                        traits,
                        LogicalValues.createEmpty(cluster, node.getRowType()).getTuples(),
                        node.getRowType());
        return new StreamPhysicalUnion(
                cluster, traits, List.of(node, none), true, node.getRowType());
    }
}
