package dev.mullion.sql.subquery;

import dev.mullion.sql.function.Family;
import dev.mullion.sql.rel.Plans;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.apache.flink.calcite.shaded.com.google.common.collect.ImmutableList;

/** Lets the other columns settle the ties of LIMIT and row_number(), so that two reads agree. */
final class TieBreaker extends RelHomogeneousShuttle {
    @Override
    public RelNode visit(RelNode node) {
        RelNode visited = super.visit(node);
        if (visited instanceof Sort sort && sort.fetch != null) {
            List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
            List<RelFieldCollation> others =
                    sortable(sort.getInput())
                            .map(RexInputRef::getIndex)
                            .filter(column -> !sort.getCollation().getKeys().contains(column))
                            .map(RelFieldCollation::new)
                            .toList();
            return LogicalSort.create(
                    sort.getInput(),
                    RelCollations.of(Plans.concat(keys, others)),
                    sort.offset,
                    sort.fetch);
        }
        return visited instanceof Project project
                ? project.accept(numbering(project.getInput()))
                : visited;
    }

    private static RexShuttle numbering(RelNode input) {
        RexShuttle ordering =
                new RexShuttle() {
                    @Override
                    public RexWindow visitWindow(RexWindow window) {
                        List<RexFieldCollation> others =
                                sortable(input)
                                        .filter(
                                                column ->
                                                        window.orderKeys.stream()
                                                                .noneMatch(
                                                                        key ->
                                                                                key.left.equals(
                                                                                        column)))
                                        .map(column -> new RexFieldCollation(column, Set.of()))
                                        .toList();
                        return input.getCluster()
                                .getRexBuilder()
                                .makeWindow(
                                        window.partitionKeys,
                                        ImmutableList.copyOf(
                                                Plans.concat(window.orderKeys, others)),
                                        window.getLowerBound(),
                                        window.getUpperBound(),
                                        window.isRows());
                    }
                };
        return new RexShuttle() {
            @Override
            public RexNode visitOver(RexOver over) {
                return over.getAggOperator().getName().equals("ROW_NUMBER")
                        ? over.accept(ordering)
                        : over;
            }
        };
    }

    private static Stream<RexInputRef> sortable(RelNode node) {
        return Plans.columns(node).stream()
                .filter(
                        column ->
                                !Set.of(Family.OTHER, Family.OBJECT, Family.NULL)
                                        .contains(Family.of(column)))
                .map(RexInputRef.class::cast);
    }
}
