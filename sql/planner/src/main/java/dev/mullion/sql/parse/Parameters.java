package dev.mullion.sql.parse;

import dev.mullion.sql.grammar.MullionLexer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Supplier;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * The values of a prepared statement's markers. They never become text: the markers are numbered,
 * and each is looked up where a literal's value would be read.
 */
public final class Parameters {
    private static final ThreadLocal<List<@Nullable Object>> BOUND =
            ThreadLocal.withInitial(List::of);

    /** A statement whose markers read {@code ?1}, {@code ?2} and so on. */
    public record Numbered(String sql, int count) {}

    private Parameters() {}

    public static Numbered number(String sql) {
        StringBuilder text = new StringBuilder();
        int count = 0;
        int offset = 0;
        int codePoint = 0;
        List<Token> markers =
                Tokens.of(sql)
                        .filter(token -> token.getType() == MullionLexer.PARAMETER)
                        .limit(Tokens.MAX_TOKENS)
                        .toList();
        for (Token token : markers) {
            int start = sql.offsetByCodePoints(offset, token.getStartIndex() - codePoint);
            text.append(sql, offset, start).append('?').append(++count);
            offset = start + token.getText().length();
            codePoint = token.getStopIndex() + 1;
        }
        return new Numbered(text.append(sql, offset, sql.length()).toString(), count);
    }

    /** The name of a result's column, with its markers as the user wrote them. */
    public static String unnumbered(String label) {
        return label.replaceAll("\\?\\d+", "?");
    }

    /**
     * Plans or runs a statement on this thread.
     *
     * @param values each a {@link Literals.Constant}'s value
     */
    public static <T> T with(List<@Nullable Object> values, Supplier<T> statement) {
        BOUND.set(values);
        try {
            return statement.get();
        } finally {
            BOUND.remove();
        }
    }

    static @Nullable Object value(Token marker) {
        String digits = marker.getText().substring(1);
        int number = digits.matches("\\d{1,9}") ? Integer.parseInt(digits) : 0;
        if (number < 1 || number > BOUND.get().size()) {
            throw Positions.error(
                    marker, "A ? can stand only in a prepared statement. Write the value.");
        }
        return BOUND.get().get(number - 1);
    }

    /** A number of rows in LIMIT, written or bound. As in MySQL, NULL is none. */
    public static BigInteger rows(Token count) {
        if (count.getType() != MullionLexer.PARAMETER) {
            return new BigInteger(count.getText());
        }
        Object value = value(count);
        String digits =
                value == null
                        ? "0"
                        : value instanceof BigDecimal exact
                                ? exact.toPlainString()
                                : value.toString();
        if (!digits.matches("\\d{1,20}")) {
            throw Positions.error(
                    count, "LIMIT takes a whole number from 0 up, not '" + digits + "'.");
        }
        return new BigInteger(digits);
    }

    /** Refuses markers in a statement whose text is kept. */
    public static void refuseIn(Token statement, String what) {
        if (!BOUND.get().isEmpty()) {
            throw Positions.error(
                    statement, what + " is stored as text, so it can have no ?. Write the values.");
        }
    }
}
