package dev.mullion.sql.parse;

import dev.mullion.columnar.UserError;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Places in a statement. Lines and columns count from 1. */
public final class Positions {
    private static final String PREFIX = "At line ";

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

    /** The message without a position, which would point into some other text. */
    public static String unplaced(UserError error) {
        return String.valueOf(error.getMessage())
                .replaceFirst("^" + PREFIX + "\\d+, column \\d+: ", "");
    }

    /** Gives the error this position, unless it has one. */
    public static UserError place(SqlParserPos position, UserError error) {
        String message = String.valueOf(error.getMessage());
        return message.startsWith(PREFIX) ? error : error(position, message);
    }

    public static UserError error(SqlParserPos position, String message) {
        return new UserError(
                PREFIX
                        + position.getLineNum()
                        + ", column "
                        + position.getColumnNum()
                        + ": "
                        + message);
    }
}
