package dev.mullion.sql.parse;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionLexer;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** Fills in {@code ${name}}. Within quotes a value stays text; elsewhere it is SQL. */
public final class ScriptParameters {
    private static final Pattern PLACEHOLDER = Pattern.compile("(\\$?)\\$\\{([\\w.-]+)}");

    private final Map<String, String> values;

    public ScriptParameters(Map<String, String> values) {
        this.values = Map.copyOf(values);
    }

    /** Flink's parser, which gets what ours refuses, takes a backslash for itself. */
    public String fill(String statement, boolean ourDialect) {
        String ours = fillEscaping(statement, true);
        String flinks = fillEscaping(statement, false);
        return ours.equals(flinks) || (ourDialect && parses(ours)) ? ours : flinks;
    }

    private String fillEscaping(String statement, boolean backslashes) {
        if (!PLACEHOLDER.matcher(statement).find()) {
            return statement;
        }
        StringBuilder filled = new StringBuilder();
        int position = 0;
        int copied = 0;
        int codePoints = 0;
        for (Token token : Tokens.each(statement)) {
            boolean comment = token.getChannel() == Token.HIDDEN_CHANNEL;
            if (comment
                    || token.getType() == MullionLexer.STRING
                    || token.getType() == MullionLexer.QUOTED_IDENTIFIER) {
                position =
                        statement.offsetByCodePoints(position, token.getStartIndex() - codePoints);
                codePoints = token.getStartIndex();
                String text = token.getText();
                filled.append(replace(statement.substring(copied, position), "", false))
                        .append(comment ? text : replace(text, text.substring(0, 1), backslashes));
                copied = position + text.length();
            }
        }
        return filled.append(replace(statement.substring(copied), "", false)).toString();
    }

    private String replace(String text, String quote, boolean backslashes) {
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(
                        found ->
                                Matcher.quoteReplacement(
                                        found.group(1).isEmpty()
                                                ? escape(value(found.group(2)), quote, backslashes)
                                                : found.group().substring(1)));
    }

    private static String escape(String value, String quote, boolean backslashes) {
        if (quote.isEmpty()) {
            return value;
        }
        String doubled = value.replace(quote, quote + quote);
        return backslashes && !quote.equals("`") ? doubled.replace("\\", "\\\\") : doubled;
    }

    private String value(String name) {
        String value = values.get(name);
        if (value == null) {
            throw new UserError(
                    "The parameter '%s' has no value. Give --param %s=VALUE, or write $${%s} for the text itself."
                            .formatted(name, name, name));
        }
        return value;
    }

    private static boolean parses(String statement) {
        try {
            SqlText.parse(statement);
            return true;
        } catch (UserError notOurs) {
            return false;
        }
    }
}
