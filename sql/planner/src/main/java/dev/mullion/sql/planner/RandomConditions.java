package dev.mullion.sql.planner;

import dev.mullion.sql.rel.Plans;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Keeps a condition such as {@code rand() < 0.1} where it was written, by making it a column. Flink
 * would push it beneath groupings and joins, even into both inputs, and so sample other rows.
 */
final class RandomConditions extends RelHomogeneousShuttle {
    @Override
    public RelNode visit(RelNode original) {
        RelNode node = super.visit(original);
        if (node instanceof LogicalFilter filter
                && !RexUtil.isDeterministic(filter.getCondition())) {
            return drawn(
                    filter.copy(
                            filter.getTraitSet(),
                            filter.getInput(),
                            part(filter, filter.getCondition(), true)),
                    filter.getCondition());
        }
        if (node instanceof LogicalJoin join
                && join.getJoinType() == JoinRelType.INNER
                && !RexUtil.isDeterministic(join.getCondition())) {
            return drawn(
                    join.copy(
                            join.getTraitSet(),
                            part(join, join.getCondition(), true),
                            join.getLeft(),
                            join.getRight(),
                            JoinRelType.INNER,
                            false),
                    join.getCondition());
        }
        return node;
    }

    private static RelNode drawn(RelNode rows, RexNode condition) {
        List<RexNode> columns = Plans.columns(rows);
        RelNode flagged =
                Plans.project(rows, Plans.concat(columns, List.of(part(rows, condition, false))));
        RelNode kept = Plans.filter(flagged, List.of(Plans.columns(flagged).get(columns.size())));
        return LogicalProject.create(kept, List.of(), columns, rows.getRowType(), Set.of());
    }

    private static RexNode part(RelNode node, RexNode condition, boolean deterministic) {
        return RexUtil.composeConjunction(
                node.getCluster().getRexBuilder(),
                RelOptUtil.conjunctions(condition).stream()
                        .filter(term -> RexUtil.isDeterministic(term) == deterministic)
                        .toList());
    }
}
