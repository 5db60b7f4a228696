package dev.mullion.sql.planner;

import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Union;

/** Makes one node of a chain of unions. Flink would walk the whole plan again for each link. */
final class LongUnions extends RelHomogeneousShuttle {
    @Override
    public RelNode visit(RelNode node) {
        RelNode visited = super.visit(node);
        if (!(visited instanceof Union union)) {
            return visited;
        }
        List<RelNode> inputs =
                union.getInputs().stream()
                        .flatMap(
                                input ->
                                        input instanceof Union inner && inner.all == union.all
                                                ? inner.getInputs().stream()
                                                : Stream.of(input))
                        .toList();
        return union.copy(union.getTraitSet(), inputs);
    }
}
