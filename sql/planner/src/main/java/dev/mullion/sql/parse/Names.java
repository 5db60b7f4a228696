package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser.IdentifierListContext;
import dev.mullion.sql.grammar.MullionParser.QualifiedNameContext;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.Vocabulary;

/** The text that identifiers and string literals stand for. */
public final class Names {
    /** The token type of each keyword. */
    static final Map<String, Integer> KEYWORDS = keywords();

    private Names() {}

    /** The name in the first token of a node, such as an {@code identifier} or an {@code alias}. */
    public static String of(ParserRuleContext name) {
        return text(name.getStart());
    }

    public static List<String> parts(QualifiedNameContext name) {
        return Stream.concat(Stream.of(name), name.word().stream()).map(Names::of).toList();
    }

    public static List<String> list(IdentifierListContext names) {
        return names.identifier().stream().map(Names::of).toList();
    }

    /** A token's text with its quotes and escapes undone; a variable loses its leading @. */
    public static String text(Token token) {
        String text = token.getText();
        return switch (token.getType()) {
            case MullionLexer.PARAMETER -> Objects.toString(Parameters.value(token), "");
            case MullionLexer.SYSTEM_VARIABLE -> text.substring(2);
            case MullionLexer.USER_VARIABLE -> unquote(text.substring(1));
            default -> unquote(text);
        };
    }

    /** The name in backticks, as the grammar reads it back. */
    public static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    /** The form in which names that ignore case are compared. */
    public static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static String unquote(String text) {
        return switch (text.charAt(0)) {
            case '`' -> text.substring(1, text.length() - 1).replace("``", "`");
            case '\'', '"' -> unescape(text);
            default -> text;
        };
    }

    private static String unescape(String literal) {
        char quote = literal.charAt(0);
        StringBuilder text = new StringBuilder(literal.length());
        for (int i = 1; i < literal.length() - 1; i++) {
            char c = literal.charAt(i);
            if (c == '\\') {
                text.append(escaped(literal.charAt(++i)));
            } else {
                text.append(c);
                i += c == quote ? 1 : 0;
            }
        }
        return text.toString();
    }

    private static String escaped(char c) {
        return switch (c) {
            case '0' -> "\0";
            case 'b' -> "\b";
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'Z' -> "\u001A";
            // LIKE still has to tell these from its wildcards.
            case '%', '_' -> "\\" + c;
            default -> String.valueOf(c);
        };
    }

    private static Map<String, Integer> keywords() {
        Map<String, Integer> keywords = new HashMap<>();
        Vocabulary vocabulary = MullionLexer.VOCABULARY;
        for (int type = 1; type <= vocabulary.getMaxTokenType(); type++) {
            String literal = vocabulary.getLiteralName(type);
            if (literal != null && Character.isLetter(literal.charAt(1))) {
                keywords.put(literal.substring(1, literal.length() - 1), type);
            }
        }
        return Map.copyOf(keywords);
    }
}
