package dev.mullion.sql.parse;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.store.definition.TableName;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/** Cuts a statement into tokens, and refuses one that is too large to parse. */
public final class Tokens {
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    /** The text is copied several times on its way, at up to four bytes a character. */
    public static final int MAX_CHARACTERS = (int) Math.min(1 << 28, HEAP / 16);

    /** A token becomes several nodes of the parse tree, of Calcite's tree and of the plan. */
    public static final int MAX_TOKENS = (int) Math.min(2_000_000, HEAP / 1000);

    private Tokens() {}

    /** Every token but the end, each made as it is read. Comments are on the hidden channel. */
    public static Stream<Token> of(String sql) {
        MullionLexer lexer = new MullionLexer(CharStreams.fromString(sql));
        return Stream.iterate(
                lexer.nextToken(), token -> token.getType() != Token.EOF, any -> lexer.nextToken());
    }

    public static Iterable<Token> each(String sql) {
        return () -> of(sql).iterator();
    }

    /** The tokens for the parser, but for the rows that {@link ValuesRows} reads later. */
    static List<Token> toParse(String sql) {
        checkLength(sql.length());
        MullionLexer lexer = new MullionLexer(CharStreams.fromString(sql));
        ValuesRows.Skipper kept = new ValuesRows.Skipper();
        Token token;
        do {
            token = lexer.nextToken();
            kept.add(token);
            checkCount(kept.tokens().size(), token);
        } while (token.getType() != Token.EOF);
        return kept.tokens();
    }

    public static void checkLength(int characters) {
        if (characters > MAX_CHARACTERS) {
            throw new UserError(
                    String.format(
                            Locale.ROOT,
                            "The statement is longer than %,d characters. Split it, load the data from a file, or raise MULLION_MEMORY.",
                            MAX_CHARACTERS));
        }
    }

    static void checkCount(long tokens, Token last) {
        if (tokens > MAX_TOKENS) {
            throw Positions.error(
                    last,
                    String.format(
                            Locale.ROOT,
                            "The statement has more than %,d words, values and signs. Put its lists in tables, or raise MULLION_MEMORY.",
                            MAX_TOKENS));
        }
    }

    static void checkName(Token token) {
        boolean name =
                token.getType() == MullionLexer.IDENTIFIER
                        || token.getType() == MullionLexer.QUOTED_IDENTIFIER;
        if (name && token.getStopIndex() - token.getStartIndex() >= TableName.MAX_LENGTH) {
            try {
                TableName.checkLength(Names.text(token));
            } catch (UserError tooLong) {
                throw Positions.place(Positions.of(token), tooLong);
            }
        }
    }
}
