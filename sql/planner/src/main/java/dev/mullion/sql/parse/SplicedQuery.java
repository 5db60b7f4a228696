package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.grammar.MullionParser.QueryContext;
import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.antlr.v4.runtime.BufferedTokenStream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/**
 * A query put together from our own words and whole parts of the user's statement. The parts keep
 * their lines and columns, so an error points at what the user wrote.
 */
public final class SplicedQuery {
    /** Where a stretch of the text came from. Our own words all stand at the statement's start. */
    private record Origin(Token start, boolean copied) {}

    private final Origin ours;
    private final StringBuilder text = new StringBuilder();
    private final NavigableMap<Integer, Origin> origins = new TreeMap<>();
    private int codePoints;

    public SplicedQuery(ParserRuleContext statement) {
        ours = new Origin(statement.getStart(), false);
    }

    /** Adds our own SQL, in which every name and value is already quoted. */
    public SplicedQuery sql(String words) {
        return append(words, ours);
    }

    /** Adds a part of the statement, if it is there. */
    public SplicedQuery copy(@Nullable ParserRuleContext part) {
        return part == null ? this : append(SqlText.of(part), new Origin(part.getStart(), true));
    }

    /** Adds a part of the statement, with other words for the tokens that get some. */
    public SplicedQuery copy(
            ParserRuleContext part, Function<Token, @Nullable String> replacement) {
        tokens(part)
                .forEach(
                        token ->
                                append(
                                        Objects.requireNonNullElse(
                                                replacement.apply(token), token.getText()),
                                        new Origin(token, true)));
        return this;
    }

    public static Stream<Token> tokens(ParserRuleContext part) {
        return Subtrees.of(part).stream()
                .filter(TerminalNode.class::isInstance)
                .map(node -> ((TerminalNode) node).getSymbol());
    }

    public QueryContext parse() {
        boolean[] placed = {false};
        MullionParser.StatementContext statement =
                SqlText.parse(
                        text.toString(),
                        parser -> {
                            // A second attempt at parsing gets the same tokens.
                            if (!placed[0]) {
                                place(((BufferedTokenStream) parser.getTokenStream()).getTokens());
                                placed[0] = true;
                            }
                            return parser.singleStatement().statement();
                        });
        return ((QueryStatementContext) statement).query();
    }

    private SplicedQuery append(String words, Origin origin) {
        origins.put(codePoints, origin);
        text.append(words).append(' ');
        codePoints += words.codePointCount(0, words.length()) + 1;
        return this;
    }

    private void place(List<Token> tokens) {
        int firstLine = 0;
        int firstColumn = 0;
        for (Token token : tokens) {
            Map.Entry<Integer, Origin> stretch =
                    Objects.requireNonNull(origins.floorEntry(token.getStartIndex()));
            Origin origin = stretch.getValue();
            if (!origin.copied() || token.getStartIndex() == stretch.getKey()) {
                firstLine = token.getLine();
                firstColumn = token.getCharPositionInLine();
            }
            CommonToken moved = (CommonToken) token;
            if (token.getLine() == firstLine) {
                moved.setCharPositionInLine(
                        token.getCharPositionInLine()
                                - firstColumn
                                + origin.start().getCharPositionInLine());
            }
            moved.setLine(token.getLine() - firstLine + origin.start().getLine());
        }
    }
}
