package dev.mullion.sql.parse;

import dev.mullion.columnar.UserError;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Places in a statement. Lines and columns count from 1. */
public final class Positions {
    private Positions() {}

    public static SqlParserPos of(ParserRuleContext node) {
        return of(node.getStart());
    }

    public static SqlParserPos of(Token token) {
        return new SqlParserPos(token.getLine(), token.getCharPositionInLine() + 1);
    }

    public static UserError error(ParserRuleContext node, String message) {
        return error(of(node), message);
    }

    public static UserError error(Token token, String message) {
        return error(of(token), message);
    }

    public static UserError error(SqlParserPos position, String message) {
        return new UserError(
                "At line "
                        + position.getLineNum()
                        + ", column "
                        + position.getColumnNum()
                        + ": "
                        + message);
    }
}
