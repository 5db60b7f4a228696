package dev.mullion.sql.parse;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Words a syntax error, and looks for the one small edit that lets the parser get further. */
final class SyntaxErrors {
    /** Trying a repair parses the statement again, so long statements get none. */
    private static final int MAX_REPAIRED_TOKENS = 5_000;

    /** A misspelt keyword is often taken for a name or an alias, so the error comes later. */
    private static final int LOOK_BACK = 3;

    private static final int MAX_LISTED = 6;
    private static final int PARSED = Integer.MAX_VALUE;

    /** Patterns of the text that ends with the offending token, and the advice for each. */
    private static final Map<String, String> HABITS =
            Map.of(
                    "SELECT (DISTINCT )?TOP \\S+( \\S+)?|ORDER BY [^()]* (FETCH|OFFSET)",
                            "To take some of the rows, end the query with LIMIT count [OFFSET skip].",
                    ":", "To convert a value, write CAST(value AS type).",
                    ":=",
                            "A query cannot assign a variable. For row numbers and running totals, use a window function.",
                    "OVER (ORDER|PARTITION)", "Put the window in parentheses: OVER (...).",
                    "OVER \\( ORDER BY [^()]* PARTITION", "PARTITION BY comes before ORDER BY.",
                    "(?!AS |SELECT )\\w+ OVER", "OVER follows a call, such as rank() or sum(x).",
                    "INTERVAL (\\?|\\d+) (\\)|,|<EOF>)",
                            "An interval needs a unit, as in INTERVAL 7 DAY.",
                    "LIMIT \\d+ ORDER|(LIMIT \\d+|ORDER BY [^()]+) (WHERE|GROUP|HAVING|QUALIFY|WINDOW)|(GROUP BY|HAVING|QUALIFY) [^()]+ WHERE",
                            "The clauses go in the order FROM, WHERE, GROUP BY, HAVING, WINDOW, QUALIFY, ORDER BY, LIMIT.");

    private final List<Token> tokens;
    private final Function<MullionParser, ?> rule;

    SyntaxErrors(List<Token> tokens, Function<MullionParser, ?> rule) {
        this.tokens =
                tokens.stream()
                        .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
                        .toList();
        this.rule = rule;
    }

    UserError explain(ParseCancellationException failure) {
        RecognitionException cause = cause(failure);
        Token found = cause.getOffendingToken();
        Optional<Token> unterminated =
                tokens.stream()
                        .filter(token -> token.getType() == MullionLexer.UNTERMINATED)
                        .findFirst();
        if (unterminated.isPresent()) {
            return Positions.error(
                    unterminated.get(),
                    "Syntax error: this " + unterminated.get().getText() + " is never closed.");
        }
        int at = tokens.indexOf(found);
        if (at > 0 && tokens.get(at - 1).getType() == MullionLexer.SEMICOLON) {
            return Positions.error(
                    found,
                    "Syntax error: a second statement starts here. Send one statement at a time.");
        }
        Optional<UserError> repaired =
                tokens.size() > MAX_REPAIRED_TOKENS
                        ? Optional.empty()
                        : misspelling(at)
                                .or(() -> habit(at))
                                .or(() -> punctuation(at))
                                .or(() -> reservedWord(at));
        return repaired.orElseGet(() -> error(found, expectation(cause.getExpectedTokens())));
    }

    /** Advice on clauses that are out of order, and on the syntax of other databases. */
    private Optional<UserError> habit(int at) {
        String before =
                tokens.subList(0, at + 1).stream()
                        .map(
                                token ->
                                        token.getType() == MullionLexer.STRING
                                                ? "?"
                                                : token.getText())
                        .collect(Collectors.joining(" ", " ", ""))
                        .toUpperCase(Locale.ROOT);
        return HABITS.entrySet().stream()
                .filter(
                        habit ->
                                Pattern.compile(" (" + habit.getKey() + ")$")
                                        .matcher(before)
                                        .find())
                .findFirst()
                .map(habit -> error(tokens.get(at), " " + habit.getValue()));
    }

    private Optional<UserError> misspelling(int at) {
        UserError best = null;
        int furthest = at + 1;
        for (int index = at; index >= Math.max(0, at - LOOK_BACK); index--) {
            Token word = tokens.get(index);
            if (word.getType() != MullionLexer.IDENTIFIER) {
                continue;
            }
            for (String keyword : Suggestions.near(word.getText(), Names.KEYWORDS.keySet())) {
                int reach = reach(index, 1, requireNonNull(Names.KEYWORDS.get(keyword)));
                if (reach > furthest) {
                    furthest = reach;
                    best = error(word, " Did you mean " + keyword + "?");
                }
            }
        }
        return Optional.ofNullable(best);
    }

    private Optional<UserError> reservedWord(int at) {
        Token found = tokens.get(at);
        // The only FROM is meant as a keyword, though as a name it would make the table its alias.
        if (found.getType() == MullionLexer.FROM
                && tokens.stream().filter(token -> token.getType() == MullionLexer.FROM).count()
                        == 1) {
            return Optional.of(error(found, " Something is missing before it."));
        }
        if (Names.KEYWORDS.containsValue(found.getType())
                && reach(at, 1, MullionLexer.IDENTIFIER) > at + 1) {
            return Optional.of(
                    error(
                            found,
                            " It is a reserved word; as a name, write `" + found.getText() + "`."));
        }
        return Optional.empty();
    }

    private Optional<UserError> punctuation(int at) {
        Token found = tokens.get(at);
        if (at > 0
                && tokens.get(at - 1).getType() == MullionLexer.COMMA
                && reach(at - 1, 1) == PARSED) {
            return Optional.of(error(found, " Remove the comma before it."));
        }
        for (int type :
                List.of(
                        MullionLexer.RIGHT_PAREN,
                        MullionLexer.COMMA,
                        MullionLexer.BY,
                        MullionLexer.END)) {
            // END is also a name, and would fit wherever a value is missing.
            boolean plausible =
                    type != MullionLexer.END
                            || tokens.stream()
                                    .anyMatch(token -> token.getType() == MullionLexer.CASE);
            if (plausible && reach(at, 0, type) == PARSED) {
                return Optional.of(
                        error(
                                found,
                                " Is "
                                        + MullionLexer.VOCABULARY.getDisplayName(type)
                                        + " missing?"));
            }
        }
        if (found.getType() == MullionLexer.RIGHT_PAREN && reach(at, 1) == PARSED) {
            return Optional.of(error(found, " It closes nothing; remove it."));
        }
        return Optional.empty();
    }

    /** The index of the token at which parsing fails once some tokens are replaced by others. */
    private int reach(int index, int removed, int... inserted) {
        List<Token> edited =
                tokens.stream()
                        .<Token>map(CommonToken::new)
                        .collect(Collectors.toCollection(ArrayList::new));
        edited.subList(index, index + removed).clear();
        for (int type : inserted) {
            edited.add(index, new CommonToken(type, ""));
        }
        try {
            Object unused =
                    rule.apply(
                            SqlText.parser(
                                    new CommonTokenStream(new ListTokenSource(edited)),
                                    PredictionMode.LL));
            return PARSED;
        } catch (ParseCancellationException failure) {
            return cause(failure).getOffendingToken().getTokenIndex();
        }
    }

    private static String expectation(IntervalSet expected) {
        if (expected.contains(Token.EOF) || expected.size() > MAX_LISTED) {
            return "";
        }
        return expected.toList().stream()
                .map(SyntaxErrors::describe)
                .collect(Collectors.joining(" or ", " Expected ", "."));
    }

    private static String describe(int type) {
        return switch (type) {
            case MullionLexer.INTEGER_NUMBER -> "a whole number";
            case MullionLexer.STRING -> "a quoted string";
            default -> MullionLexer.VOCABULARY.getDisplayName(type);
        };
    }

    private static UserError error(Token token, String advice) {
        String what =
                token.getType() == Token.EOF
                        ? "Syntax error: the statement ends too early."
                        : "Syntax error near '"
                                + org.apache.commons.lang3.StringUtils.abbreviate(
                                        token.getText(), 60)
                                + "'.";
        return Positions.error(token, what + advice);
    }

    private static RecognitionException cause(ParseCancellationException failure) {
        return (RecognitionException) requireNonNull(failure.getCause());
    }
}
