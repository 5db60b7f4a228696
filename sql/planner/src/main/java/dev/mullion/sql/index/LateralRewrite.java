package dev.mullion.sql.index;

import dev.mullion.sql.rel.Plans;
import dev.mullion.sql.subquery.LateralViews;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Passes a demand through a LATERAL VIEW. Rows that agree in its argument are repeated equally
 * often, so they may be aggregated first, unless an aggregate reads what it generates.
 */
final class LateralRewrite {
    private LateralRewrite() {}

    static Supply supply(IndexRewrite rewrite, Correlate view, Demand demand) {
        int width = Plans.width(view.getLeft());
        boolean aggregated =
                demand.measures() != null
                        && demand.aggregates().stream()
                                .allMatch(
                                        measure ->
                                                RelOptUtil.InputFinder.bits(
                                                                        measure.arguments(), null)
                                                                .length()
                                                        <= width);
        List<Integer> kept =
                (aggregated ? RelOptUtil.InputFinder.bits(demand.values(), null) : demand.columns())
                        .intersect(ImmutableBitSet.range(width))
                        .union(view.getRequiredColumns())
                        .asList();
        List<RexNode> columns = new ArrayList<>(Plans.columns(view));
        Supply below =
                rewrite.supply(
                        view.getLeft(),
                        new Demand(
                                kept.stream().map(columns::get).toList(),
                                demand.facts().stream()
                                        .filter(fact -> Rexes.columns(fact).length() <= width)
                                        .toList(),
                                aggregated ? demand.measures() : null));

        Outputs inputs = new Outputs(below.node());
        for (int at = 0; at < kept.size(); at++) {
            columns.set(kept.get(at), inputs.add(below.values().get(at)));
        }
        List<Recipe> partials =
                below.partials().stream()
                        .map(
                                partial ->
                                        new Recipe(
                                                partial.step(),
                                                partial.arguments().stream()
                                                        .<RexNode>map(inputs::keep)
                                                        .toList()))
                        .toList();
        RelNode rows = inputs.build();
        RelNode moved =
                LateralViews.moved(view, rows, kept.indexOf(view.getRequiredColumns().nth(0)));
        for (int at = width; at < columns.size(); at++) {
            columns.set(at, Plans.columns(moved).get(at - width + Plans.width(rows)));
        }
        Demand above = demand.through(columns);
        return aggregated
                ? new Supply(moved, above.values(), partials)
                : Supply.direct(moved, above);
    }
}
