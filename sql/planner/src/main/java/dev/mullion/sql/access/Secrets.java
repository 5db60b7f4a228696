package dev.mullion.sql.access;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.kafka.ClientRules;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.parse.Tokens;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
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

    /** The name of a secret property of Kafka's client, found even where quotes are mistyped. */
    private static final Pattern PROPERTY =
            Pattern.compile(
                    "(?i)propert(y|ies)\\.[\\w.]{0,80}?("
                            + ClientRules.SECRET_WORDS
                            + ")[\\w.]{0,80}");

    /** The end of the name of a secret option of a connector, a file system or the session. */
    private static final String OPTION_NAME =
            "(?i)(password|secret|token|credential|jaas|(access|api|private|account)[._-]?key)[\\w.-]{0,80}";

    private static final Pattern OPTION = Pattern.compile(OPTION_NAME + "['\"](?=\\s*:?=)");

    /** SET needs no quotes. In other statements such a name is a column's. */
    private static final Pattern SETTING = Pattern.compile(OPTION_NAME + "['\"`]?(?=\\s*:?=)");

    private static final Pattern ROUTINE_LOAD = Pattern.compile("(?i)routine|kafka");

    private Secrets() {}

    public static boolean occurIn(String sql) {
        return isAboutAccounts(sql)
                || PROPERTY.matcher(sql).find()
                || option(sql).matcher(sql).find();
    }

    /** Whether it may hold an account's password. */
    public static boolean isAboutAccounts(String sql) {
        return lastSafeCharacter(sql).isPresent();
    }

    /**
     * Throws the syntax error of a statement with a secret property, and quotes nothing after its
     * name.
     */
    public static void refuseQuoting(String sql) {
        Matcher secret = PROPERTY.matcher(sql);
        // A table of Flink's own writes "properties.", and is Flink's to parse.
        if (!secret.find()
                || secret.start() == 0
                || !secret.group(1).equalsIgnoreCase("y")
                || !ROUTINE_LOAD.matcher(sql).find()) {
            return;
        }
        SqlText.parse(sql.substring(0, secret.end()) + sql.charAt(secret.start() - 1) + " = '')");
        throw new UserError(
                "Syntax error after %s, where a secret may be. Write each property as \"name\" = 'value', with commas between them."
                        .formatted(secret.group()));
    }

    /** The text, cut off where a password may follow. */
    public static String hide(String sql) {
        OptionalInt last = lastSafeCharacter(sql);
        int end =
                last.isEmpty() ? Integer.MAX_VALUE : sql.offsetByCodePoints(0, last.getAsInt() + 1);
        for (Pattern name : List.of(PROPERTY, option(sql))) {
            Matcher secret = name.matcher(sql);
            end = secret.find() ? Math.min(end, secret.end()) : end;
        }
        return end > sql.length() ? sql : sql.substring(0, end) + " <secret>";
    }

    /** Stands in for a syntax error, which would quote the text. */
    public static UserError syntaxError() {
        return new UserError(
                "Syntax error in a statement that may hold a password. Write CREATE USER or ALTER USER"
                        + " 'name'@'host' IDENTIFIED BY 'password', or SET PASSWORD [FOR 'name'@'host'] = 'password'."
                        + " Password hashes, RANDOM PASSWORD and IDENTIFIED BY in GRANT are not supported.");
    }

    private static Pattern option(String sql) {
        return SETTING.matcher(sql).find() && hasSetStatement(sql) ? SETTING : OPTION;
    }

    private static boolean hasSetStatement(String sql) {
        int before = MullionLexer.SEMICOLON;
        for (Token token : tokens(sql)) {
            if (token.getChannel() == Token.DEFAULT_CHANNEL) {
                if (token.getType() == MullionLexer.SET && before == MullionLexer.SEMICOLON) {
                    return true;
                }
                before = token.getType();
            }
        }
        return false;
    }

    private static Iterable<Token> tokens(String sql) {
        return Tokens.each(
                EXECUTABLE.matcher(sql).replaceAll(mark -> " ".repeat(mark.group().length())));
    }

    private static OptionalInt lastSafeCharacter(String sql) {
        if (!SUSPECT.matcher(sql).find()) {
            return OptionalInt.empty();
        }

        int before = MullionLexer.SEMICOLON;
        boolean opensStatement = false;
        for (Token token : tokens(sql)) {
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
