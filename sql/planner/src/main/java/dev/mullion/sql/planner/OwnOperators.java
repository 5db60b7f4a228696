package dev.mullion.sql.planner;

import dev.mullion.sql.aggregate.OwnAggregate;
import dev.mullion.sql.window.WindowPrograms;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/**
 * Finds our windows and aggregates in a plan. A view of ours brings them into a query in Flink's
 * dialect.
 */
final class OwnOperators extends RexShuttle {
    private boolean found;

    private OwnOperators() {}

    static boolean occurIn(List<RelNode> plans) {
        OwnOperators search = new OwnOperators();
        plans.forEach(search::visitPlan);
        return search.found;
    }

    @Override
    public RexNode visitCall(RexCall call) {
        found |=
                call.getOperator()
                        .getClass()
                        .getPackageName()
                        .equals(WindowPrograms.class.getPackageName());
        return super.visitCall(call);
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery subquery) {
        visitPlan(subquery.rel);
        return super.visitSubQuery(subquery);
    }

    private void visitPlan(RelNode plan) {
        found |= plan instanceof Aggregate aggregate && OwnAggregate.occursIn(aggregate);
        plan.accept(this);
        plan.getInputs().forEach(this::visitPlan);
    }
}
