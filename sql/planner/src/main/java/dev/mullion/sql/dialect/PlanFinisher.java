package dev.mullion.sql.dialect;

import dev.mullion.sql.aggregate.AggregateExpansion;
import dev.mullion.sql.aggregate.DialectAggregate;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.ObjectRules;
import dev.mullion.sql.subquery.Unnesting;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.SetOp;

/** The typing rules that act on whole relations, applied from the leaves up. */
final class PlanFinisher extends RelHomogeneousShuttle {
    private final Calls calls;

    PlanFinisher(Calls calls) {
        this.calls = calls;
    }

    @Override
    public RelNode visit(RelNode node) {
        RelNode visited = super.visit(node);
        ObjectRules.checkKeys(visited);
        visited =
                new ComparedKeys(calls)
                        .apply(
                                visited instanceof SetOp operation
                                        ? SetOperandCasts.apply(calls, operation)
                                        : visited);
        if (visited instanceof Aggregate aggregate
                && aggregate.getAggCallList().stream()
                        .anyMatch(call -> call.getAggregation() instanceof DialectAggregate)) {
            return new AggregateExpansion(aggregate).plan();
        }
        return Unnesting.apply(calls, visited);
    }
}
