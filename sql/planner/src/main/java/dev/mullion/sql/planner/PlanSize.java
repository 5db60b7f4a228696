package dev.mullion.sql.planner;

import dev.mullion.sql.parse.QueryBuilder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** Each use of a view is a copy of its plan, so views on views can double at each level. */
final class PlanSize {
    private PlanSize() {}

    static RelNode checked(RelNode plan) {
        Deque<RelNode> pending = new ArrayDeque<>(List.of(plan));
        for (int tables = 0; !pending.isEmpty(); ) {
            List<RelNode> inputs = pending.pop().getInputs();
            inputs.forEach(pending::push);
            if (inputs.isEmpty() && ++tables > QueryBuilder.MAX_TABLES) {
                throw QueryBuilder.tooManyTables();
            }
        }
        return plan;
    }
}
