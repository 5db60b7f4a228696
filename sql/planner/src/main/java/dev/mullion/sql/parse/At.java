package dev.mullion.sql.parse;

import dev.mullion.columnar.UserError;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;

/** Adds a place in the statement to the errors of code that knows no syntax. */
public final class At {
    private At() {}

    public static <T> T node(ParserRuleContext node, Supplier<T> work) {
        try {
            return work.get();
        } catch (UserError error) {
            throw Positions.error(node, String.valueOf(error.getMessage()));
        }
    }
}
