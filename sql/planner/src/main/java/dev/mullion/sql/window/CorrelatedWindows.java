package dev.mullion.sql.window;

import dev.mullion.columnar.UserError;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/**
 * Refuses a window over rows that depend on an outer query. Calcite would turn the subquery into a
 * join and evaluate the window once, over the rows of all outer rows together.
 */
final class CorrelatedWindows extends RexShuttle {
    private CorrelatedWindows() {}

    static RelNode refuse(RelNode node) {
        if (node instanceof Project project && project.containsOver() && usesOuterRow(project)) {
            throw new UserError(
                    "A subquery with a window function cannot refer to the outer query. Move the outer"
                            + " condition's column into PARTITION BY, and join on it.");
        }
        node.accept(new CorrelatedWindows());
        node.getInputs().forEach(CorrelatedWindows::refuse);
        return node;
    }

    @Override
    public RexNode visitSubQuery(RexSubQuery subQuery) {
        refuse(subQuery.rel);
        return super.visitSubQuery(subQuery);
    }

    private static boolean usesOuterRow(RelNode node) {
        return !RelOptUtil.getVariablesUsed(node).isEmpty();
    }
}
