package dev.mullion.sql.window;

import dev.mullion.sql.grammar.MullionParser.FunctionCallContext;
import dev.mullion.sql.grammar.MullionParser.WindowClauseContext;
import dev.mullion.sql.parse.ExpressionBuilder;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Builds the Calcite tree of a call with an OVER clause. */
public final class WindowCalls {
    private WindowCalls() {}

    public static SqlNode build(
            FunctionCallContext call,
            @Nullable WindowClauseContext windows,
            ExpressionBuilder expressions) {
        throw expressions.error(call, "Window functions are not supported.");
    }
}
