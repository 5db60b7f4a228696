package dev.mullion.sql.statement;

import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.job.JobPlan;
import dev.mullion.sql.parse.Literals;
import dev.mullion.sql.planner.PlanningContext;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of expressions that stand outside any query. */
final class LoneExpressions {
    private static final int LONG_DIGITS = 19;

    private LoneExpressions() {}

    static @Nullable Object value(ExpressionContext expression, PlanningContext context) {
        // A literal needs no planner, whose first use takes a second.
        Object literal = Literals.constant(expression).map(Literals.Constant::value).orElse(null);
        if (literal instanceof BigDecimal number
                && number.scale() == 0
                && number.precision() < LONG_DIGITS) {
            return number.longValue();
        }
        if (literal != null) {
            return literal;
        }
        return JobPlan.collect(context.planner(), context.values(List.of(List.of(expression))), 1)
                .get(0)[0];
    }
}
