package dev.mullion.sql.parse;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.sql.grammar.MullionParser.StatementContext;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Turns a statement's text into its parse tree. */
public final class SqlText {
    /** The deepest nesting of parentheses, CASE and operators that a statement may have. */
    public static final int MAX_DEPTH = 200;

    private SqlText() {}

    /** Parses one statement, or throws a {@link UserError} with line, column and a likely fix. */
    public static StatementContext parse(String sql) {
        return parse(sql, MullionParser::singleStatement).statement();
    }

    /** Parses with any rule of the grammar; the rule should end in EOF. */
    public static <T> T parse(String sql, Function<MullionParser, T> rule) {
        return parse(Tokens.toParse(sql), rule);
    }

    static <T> T parse(List<Token> all, Function<MullionParser, T> rule) {
        checkNesting(all);
        all.forEach(Tokens::checkName);
        CommonTokenStream tokens = new CommonTokenStream(new ListTokenSource(all));
        tokens.fill();
        try {
            return rule.apply(parser(tokens, PredictionMode.SLL));
        } catch (ParseCancellationException quickParseFailed) {
            // SLL prediction is linear but incomplete: only full LL can call a statement wrong.
            try {
                return rule.apply(parser(tokens, PredictionMode.LL));
            } catch (ParseCancellationException failure) {
                throw new SyntaxErrors(tokens.getTokens(), rule).explain(failure);
            }
        }
    }

    /** Every token of the text. Comments are on the hidden channel. */
    public static CommonTokenStream tokens(String sql) {
        CommonTokenStream tokens =
                new CommonTokenStream(new MullionLexer(CharStreams.fromString(sql)));
        tokens.fill();
        return tokens;
    }

    /** The node's text as the user wrote it. */
    public static String of(ParserRuleContext node) {
        Token start = node.getStart();
        return start.getInputStream()
                .getText(Interval.of(start.getStartIndex(), node.getStop().getStopIndex()));
    }

    /** The block comment that directly follows a token, or the empty string. */
    static String commentAfter(Token token) {
        CharStream text = token.getInputStream();
        MullionLexer lexer = new MullionLexer(text);
        text.seek(token.getStopIndex() + 1);
        Token next = lexer.nextToken();
        return next.getType() == MullionLexer.BLOCK_COMMENT ? next.getText() : "";
    }

    static MullionParser parser(TokenStream tokens, PredictionMode mode) {
        tokens.seek(0);
        return new BoundedParser(tokens, mode);
    }

    static UserError tooDeep(Token token) {
        return Positions.error(
                token,
                "The statement is nested more than "
                        + MAX_DEPTH
                        + " levels deep. Split it with views or WITH.");
    }

    /** Spares the parser from looking ahead through brackets, CASEs and prefix operators. */
    private static void checkNesting(List<Token> tokens) {
        int open = 0;
        int cases = 0;
        int prefixes = 0;
        for (Token token : tokens) {
            switch (token.getType()) {
                case MullionLexer.LEFT_PAREN, MullionLexer.LEFT_BRACKET -> open++;
                case MullionLexer.RIGHT_PAREN, MullionLexer.RIGHT_BRACKET ->
                        open = Math.max(0, open - 1);
                case MullionLexer.CASE -> cases++;
                case MullionLexer.END -> cases = Math.max(0, cases - 1);
                case MullionLexer.NOT,
                        MullionLexer.BANG,
                        MullionLexer.DASH,
                        MullionLexer.PLUS,
                        MullionLexer.TILDE,
                        MullionLexer.BINARY,
                        MullionLexer.ARRAY,
                        MullionLexer.LT,
                        MullionLexer.INTERVAL ->
                        prefixes++;
                default -> prefixes = 0;
            }
            if (open + cases + prefixes > MAX_DEPTH) {
                throw tooDeep(token);
            }
        }
    }

    /** Whether the token is a comment that holds hints. */
    public static boolean isHint(Token token) {
        return token.getType() == MullionLexer.BLOCK_COMMENT && token.getText().startsWith("/*+");
    }
}
