package dev.mullion.sql.statement;

import dev.mullion.sql.grammar.MullionParser.ExpressionContext;
import dev.mullion.sql.grammar.MullionParser.PlainContext;
import dev.mullion.sql.grammar.MullionParser.StringLiteralContext;
import dev.mullion.sql.job.JobPlan;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.planner.PlanningContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of expressions that stand outside any query. */
final class Constants {
    private Constants() {}

    static @Nullable Object value(ExpressionContext expression, PlanningContext context) {
        if (expression instanceof PlainContext plain
                && plain.value() instanceof StringLiteralContext text) {
            return Names.of(text);
        }
        return JobPlan.collect(context.planner(), context.values(List.of(List.of(expression))), 1)
                .get(0)[0];
    }
}
