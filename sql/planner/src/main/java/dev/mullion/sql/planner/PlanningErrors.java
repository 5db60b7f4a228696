package dev.mullion.sql.planner;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.parse.Positions;
import java.util.List;
import java.util.Map;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Turns what Calcite and Flink throw at a wrong query into a user's error. */
final class PlanningErrors {
    private static final String IN_TWO_STEPS =
            " Compute it in a subquery, and use its result outside.";

    /** Patterns of Calcite's messages, with ours for each. */
    private static final Map<String, String> WORDINGS =
            Map.of(
                    "Expression '(.*?)(\\$\\d+)?(\\..*)' is not being grouped",
                    "Column '$1$3' is neither grouped nor aggregated. Add it to GROUP BY, or wrap it in any_value().",
                    "Expression '(.*?)(\\$\\d+)?(\\..*)' is not in the select clause",
                    "With DISTINCT, ORDER BY can use only result columns. Add '$1$3' to the select list.",
                    "Windowed aggregate expression is illegal in (WHERE|HAVING) clause|OVER expressions are not allowed.*",
                    "A window function cannot be used in WHERE or HAVING, which come before windows. Filter with QUALIFY.",
                    "Windowed aggregate expression is illegal in (GROUP BY|ON) clause",
                    "A window function cannot be used in $1." + IN_TWO_STEPS,
                    "Aggregate expression is illegal in WHERE clause",
                    "An aggregate cannot be used in WHERE, which comes before grouping. Filter with HAVING.",
                    "Aggregate expression is illegal in (GROUP BY|ON) clause",
                    "An aggregate cannot be used in $1." + IN_TWO_STEPS,
                    "Aggregate expressions cannot be nested|.* expression should not contain OVER clause",
                    "Aggregates and window functions cannot be nested like this. Compute the inner one in a subquery.",
                    "Argument to (\\w+) operator must be a grouped expression",
                    "$1 takes only keys of GROUP BY. Add this one to ROLLUP, CUBE or GROUPING SETS.",
                    "Incompatible types",
                    "The name before the dot is no table in FROM, and no column with fields.",
                    "Type mismatch in column (\\d+) of (.*)",
                    "Column $1 has no common type on the two sides of $2. CAST one of them.");

    private PlanningErrors() {}

    static UserError explain(RuntimeException failure) {
        return UserError.within(failure).orElseGet(() -> reword(failure));
    }

    private static UserError reword(RuntimeException failure) {
        List<Throwable> causes =
                org.apache.commons.lang3.exception.ExceptionUtils.getThrowableList(failure);
        // Flink's deepest word on a wrong call may say less than the one above it.
        String original =
                causes.stream()
                        .map(cause -> String.valueOf(cause.getMessage()))
                        .filter(text -> !text.equals("Invalid input arguments."))
                        .reduce((outer, inner) -> inner)
                        .orElse("Invalid input arguments.");
        String message =
                WORDINGS.keySet().stream()
                        .filter(original::matches)
                        .findFirst()
                        .map(pattern -> original.replaceFirst(pattern, WORDINGS.get(pattern)))
                        .orElse(original)
                        .replaceAll("RAW\\('[\\w.]*\\.Bitmap64', '[^']*'\\)", "BITMAP")
                        .replaceAll("RAW\\('[\\w.]*\\.Hll', '[^']*'\\)", "HLL");
        for (Throwable cause : causes) {
            if (cause instanceof CalciteContextException placed && placed.getPosLine() > 0) {
                return Positions.error(
                        new SqlParserPos(placed.getPosLine(), placed.getPosColumn()), message);
            }
        }
        return new UserError(message, failure);
    }
}
