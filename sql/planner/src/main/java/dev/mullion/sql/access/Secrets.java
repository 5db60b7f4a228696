package dev.mullion.sql.access;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.parse.Tokens;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/**
 * Keeps passwords out of what is shown or saved. It goes by tokens, so it also works on a mistyped
 * statement.
 */
public final class Secrets {
    private static final Pattern SUSPECT = Pattern.compile("(?i)identified|password|user");

    /** Opens a comment whose text is run. */
    private static final Pattern EXECUTABLE = Pattern.compile("/\\*M?!\\d*");

    private Secrets() {}

    public static boolean occurIn(String sql) {
        return lastSafeCharacter(sql).isPresent();
    }

    /** The text, cut off where a password may follow. */
    public static String hide(String sql) {
        OptionalInt last = lastSafeCharacter(sql);
        return last.isEmpty()
                ? sql
                : sql.substring(0, sql.offsetByCodePoints(0, last.getAsInt() + 1)) + " <secret>";
    }

    /** Stands in for a syntax error, which would quote the text. */
    public static UserError syntaxError() {
        return new UserError(
                "Syntax error in a statement that may hold a password. Write CREATE USER or ALTER USER"
                        + " 'name'@'host' IDENTIFIED BY 'password', or SET PASSWORD [FOR 'name'@'host'] = 'password'."
                        + " Password hashes, RANDOM PASSWORD and IDENTIFIED BY in GRANT are not supported.");
    }

    private static OptionalInt lastSafeCharacter(String sql) {
        if (!SUSPECT.matcher(sql).find()) {
            return OptionalInt.empty();
        }
        String plain =
                EXECUTABLE.matcher(sql).replaceAll(mark -> " ".repeat(mark.group().length()));
        int before = MullionLexer.SEMICOLON;
        boolean opensStatement = false;
        for (Token token : Tokens.each(plain)) {
            if (token.getChannel() != Token.DEFAULT_CHANNEL) {
                continue;
            }
            boolean found =
                    switch (token.getType()) {
                        case MullionLexer.USER ->
                                before == MullionLexer.CREATE || before == MullionLexer.ALTER;
                        case MullionLexer.PASSWORD ->
                                opensStatement && before != MullionLexer.SELECT;
                        case MullionLexer.BY, MullionLexer.WITH ->
                                before == MullionLexer.IDENTIFIED;
                        default -> false;
                    };
            if (found) {
                return OptionalInt.of(token.getStopIndex());
            }
            opensStatement = before == MullionLexer.SEMICOLON;
            before = token.getType();
        }
        return OptionalInt.empty();
    }
}
