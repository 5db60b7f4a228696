package dev.mullion.sql.planner;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.parse.Positions;
import java.util.List;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Turns what Calcite and Flink throw at a wrong query into a user's error. */
final class PlanningErrors {
    private PlanningErrors() {}

    static UserError explain(RuntimeException failure) {
        return UserError.within(failure).orElseGet(() -> reword(failure));
    }

    private static UserError reword(RuntimeException failure) {
        List<Throwable> causes =
                org.apache.commons.lang3.exception.ExceptionUtils.getThrowableList(failure);
        String message =
                String.valueOf(causes.get(causes.size() - 1).getMessage())
                        .replaceFirst(
                                "Expression '(.*?)(\\$\\d+)?(\\..*)' is not being grouped",
                                "Column '$1$3' is neither grouped nor aggregated. Add it to GROUP BY, or wrap it in any_value().");
        for (Throwable cause : causes) {
            if (cause instanceof CalciteContextException placed && placed.getPosLine() > 0) {
                return Positions.error(
                        new SqlParserPos(placed.getPosLine(), placed.getPosColumn()), message);
            }
        }
        return new UserError(message, failure);
    }
}
