package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.grammar.MullionParser.QueryStatementContext;
import dev.mullion.sql.grammar.MullionParser.ValuesRowContext;
import dev.mullion.sql.grammar.MullionParser.ValuesTermContext;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.apache.flink.calcite.shaded.com.google.common.collect.AbstractIterator;
import org.apache.flink.calcite.shaded.com.google.common.collect.Iterables;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a VALUES list. A parse tree takes a hundred times the memory of its text, so that of
 * a long INSERT holds only the first rows and the last. The others are parsed as they are read.
 */
public final class ValuesRows {
    private static final int TOKENS_AT_ONCE = 4096;

    /** The comma before the last row. It also spans the rows that were left out before it. */
    private static final class Gap extends CommonToken {
        Gap(Token firstComma, Token lastComma) {
            super(firstComma);
            setStopIndex(lastComma.getStopIndex());
            setText(",");
        }
    }

    private ValuesRows() {}

    /** The rows among the children of a node. */
    public static Iterable<ValuesRowContext> of(ParserRuleContext list) {
        return Iterables.concat(Iterables.transform(list.children, ValuesRows::rowsOf));
    }

    /**
     * All rows at once, as a query needs them: none empty, and within the limit on a statement's
     * tokens.
     */
    public static List<ValuesRowContext> all(ParserRuleContext list) {
        List<ValuesRowContext> rows = new ArrayList<>();
        long tokens = 0;
        for (ValuesRowContext row : of(list)) {
            if (row.expression().isEmpty()) {
                throw Positions.error(row, "A row of VALUES needs at least one value.");
            }
            rows.add(row);
            tokens += row.getSourceInterval().length();
            Tokens.checkCount(tokens, row.getStart());
        }
        return rows;
    }

    private static Iterable<ValuesRowContext> rowsOf(ParseTree child) {
        if (child instanceof TerminalNode sign && sign.getSymbol() instanceof Gap gap) {
            Iterable<List<ValuesRowContext>> batches = () -> new Batches(gap);
            return Iterables.concat(batches);
        }
        return child instanceof ValuesRowContext row ? List.of(row) : List.of();
    }

    private static int depthAfter(Token token, int depth) {
        return switch (token.getType()) {
            case MullionLexer.LEFT_PAREN -> depth + 1;
            case MullionLexer.RIGHT_PAREN -> depth - 1;
            default -> depth;
        };
    }

    private static final class Batches extends AbstractIterator<List<ValuesRowContext>> {
        private final Gap gap;
        private Token comma;

        Batches(Gap gap) {
            this.gap = gap;
            comma = gap;
        }

        @Override
        protected @Nullable List<ValuesRowContext> computeNext() {
            if (comma.getStartIndex() == gap.getStopIndex()) {
                return endOfData();
            }
            MullionLexer lexer = new MullionLexer(gap.getInputStream());
            gap.getInputStream().seek(comma.getStartIndex());
            lexer.setLine(comma.getLine());
            lexer.setCharPositionInLine(comma.getCharPositionInLine());
            List<Token> tokens = new ArrayList<>();
            Token next = lexer.nextToken();
            for (int depth = 0; depth > 0 || !endsBatch(next, tokens); next = lexer.nextToken()) {
                depth = depthAfter(next, depth);
                tokens.add(next);
            }
            comma = next;
            ((CommonToken) tokens.get(0)).setType(MullionLexer.VALUES);
            var rows =
                    (QueryStatementContext)
                            SqlText.parse(tokens, MullionParser::singleStatement).statement();
            return ((ValuesTermContext) rows.query().queryTerm()).valuesRow();
        }

        private boolean endsBatch(Token next, List<Token> tokens) {
            return next.getStartIndex() == gap.getStopIndex()
                    || (next.getType() == MullionLexer.COMMA && tokens.size() >= TOKENS_AT_ONCE);
        }
    }

    /** Collects a statement's tokens, and drops the middle of a long INSERT ... VALUES. */
    static final class Skipper {
        private enum Place {
            START,
            HEAD,
            ROWS,
            ELSEWHERE
        }

        private final List<Token> tokens = new ArrayList<>();
        private Place place = Place.START;
        private int depth;
        private int gapAt = -1;

        List<Token> tokens() {
            return tokens;
        }

        void add(Token token) {
            if (depth == 0 && token.getChannel() == Token.DEFAULT_CHANNEL) {
                place = placeOf(token.getType());
            }
            depth = depthAfter(token, depth);
            boolean betweenRows =
                    place == Place.ROWS && depth == 0 && token.getType() == MullionLexer.COMMA;
            if (betweenRows && gapAt >= 0) {
                Gap gap = new Gap(tokens.get(gapAt), token);
                tokens.subList(gapAt, tokens.size()).clear();
                tokens.add(gap);
                return;
            }
            if (betweenRows && tokens.size() >= TOKENS_AT_ONCE) {
                gapAt = tokens.size();
            }
            tokens.add(token);
        }

        private Place placeOf(int type) {
            return switch (type) {
                case MullionLexer.INSERT, MullionLexer.REPLACE ->
                        place == Place.START ? Place.HEAD : Place.ELSEWHERE;
                case MullionLexer.VALUES, MullionLexer.VALUE ->
                        place == Place.HEAD ? Place.ROWS : Place.ELSEWHERE;
                case MullionLexer.SELECT, MullionLexer.SET, MullionLexer.AS -> Place.ELSEWHERE;
                case MullionLexer.LEFT_PAREN, MullionLexer.COMMA, MullionLexer.ROW ->
                        place == Place.START ? Place.ELSEWHERE : place;
                default -> place == Place.HEAD ? place : Place.ELSEWHERE;
            };
        }
    }
}
