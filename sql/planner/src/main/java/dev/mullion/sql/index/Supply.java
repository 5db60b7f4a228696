package dev.mullion.sql.index;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/**
 * A plan that meets a {@link Demand}.
 *
 * @param values the demand's values, over the columns of {@code node}
 * @param partials how to get each of the demand's measures
 */
record Supply(RelNode node, List<RexNode> values, List<Recipe> partials) {
    /** A node that has the demand's {@link Demand#expressions}, as {@code values}. */
    static Supply ofExpressions(RelNode node, Demand demand, List<RexNode> values) {
        int next = demand.values().size();
        List<Recipe> partials = new ArrayList<>();
        for (Measure measure : demand.aggregates()) {
            partials.add(Recipe.unchanged(values.subList(next, next + measure.arguments().size())));
            next += measure.arguments().size();
        }
        return new Supply(node, values.subList(0, demand.values().size()), partials);
    }

    /** A node that has the columns which the demand speaks of. */
    static Supply direct(RelNode node, Demand demand) {
        return new Supply(
                node,
                demand.values(),
                demand.aggregates().stream()
                        .map(measure -> Recipe.unchanged(measure.arguments()))
                        .toList());
    }
}
