package dev.mullion.cli.limits;

import dev.mullion.sql.grammar.MullionLexer;
import dev.mullion.sql.grammar.MullionParser;
import dev.mullion.udf.functions.Library;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATN;
import org.antlr.v4.runtime.atn.ATNState;
import org.antlr.v4.runtime.atn.NotSetTransition;
import org.antlr.v4.runtime.atn.RuleStopState;
import org.antlr.v4.runtime.atn.RuleTransition;
import org.antlr.v4.runtime.atn.Transition;

/** Writes SQL by a random walk through the parser's own automaton, so it follows the grammar. */
final class GrammarWalk {
    static final String TABLE =
            "CREATE TABLE IF NOT EXISTS t (k INT, s VARCHAR(20), d DATE, x DECIMAL(9,2), f DOUBLE, at DATETIME(3), b BITMAP)";

    private static final ATN GRAMMAR = MullionParser._ATN;
    private static final List<String> COLUMNS = words("k k s s d x f at b");
    private static final List<String> NAMES = words("t t k s day year_month int `a``b` ``  w é");
    private static final List<String> TYPES =
            words(
                    "INT CHAR DATE DATETIME(6) DECIMAL(38,38) DOUBLE TIME UNSIGNED JSON BINARY BOOLEAN ARRAY<INT>");
    private static final List<String> STRINGS =
            words(
                    "'' 'a' '1' '-1e400' '2020-02-30' '0000-01-01' '23:59:59' '$.a[0]' '%Y%' '[1,{}]' '\\\\' '\\0😀' '('");
    private static final List<String> INTEGERS =
            words("0 1 2 3 64 2147483647 2147483648 9223372036854775807 18446744073709551616");
    private static final List<String> OPERATORS =
            words(
                    "count sum avg min max group_concat ndv percentile rank lag ntile first_value bitmap_union if coalesce nullif greatest round abs date_add date_trunc now rand grouping");
    private static final List<String> FUNCTIONS = List.copyOf(Library.PUBLIC.keySet());

    private final Random random;
    private final List<String> text = new ArrayList<>();
    private int budget;

    GrammarWalk(Random random) {
        this.random = random;
    }

    /** Text for a rule, of roughly so many words. */
    String write(int rule, int length) {
        text.clear();
        budget = length;
        rule(rule, 0);
        return String.join(" ", text);
    }

    /** Any one token. */
    String token() {
        return spell(1 + random.nextInt(MullionLexer.VOCABULARY.getMaxTokenType()));
    }

    private void rule(int rule, int depth) {
        boolean spent = text.size() >= budget || depth > 12;
        String known =
                switch (rule) {
                    case MullionParser.RULE_identifier, MullionParser.RULE_word -> any(NAMES);
                    case MullionParser.RULE_functionName ->
                            any(random.nextBoolean() ? OPERATORS : FUNCTIONS);
                    case MullionParser.RULE_qualifiedName -> "t";
                    case MullionParser.RULE_dataType -> any(TYPES);
                    case MullionParser.RULE_rest, MullionParser.RULE_elementRest -> "";
                    case MullionParser.RULE_expression, MullionParser.RULE_value ->
                            spent || (depth > 1 && random.nextBoolean())
                                    ? any(
                                            any(
                                                    List.of(
                                                            COLUMNS,
                                                            COLUMNS,
                                                            STRINGS,
                                                            INTEGERS,
                                                            List.of("NULL"))))
                                    : null;
                    case MullionParser.RULE_query, MullionParser.RULE_queryTerm ->
                            spent || (depth > 1 && random.nextBoolean())
                                    ? "SELECT " + any(COLUMNS) + " FROM t"
                                    : null;
                    case MullionParser.RULE_relationPrimary ->
                            spent || random.nextBoolean() ? "t" : null;
                    default -> null;
                };
        if (known != null) {
            text.add(known);
            return;
        }
        for (ATNState state = GRAMMAR.ruleToStartState[rule]; !(state instanceof RuleStopState); ) {
            Transition step = choose(state);
            state = step.target;
            if (step instanceof RuleTransition call) {
                rule(call.ruleIndex, depth + 1);
                state = call.followState;
            } else if (step instanceof NotSetTransition) {
                text.add(any(STRINGS));
            } else if (!step.isEpsilon()) {
                text.add(spell(any(step.label().toList())));
            }
        }
    }

    /** Of two ways the second skips an optional part, or leaves a loop. */
    private Transition choose(ATNState state) {
        int ways = state.getNumberOfTransitions();
        return state.transition(ways == 2 && random.nextBoolean() ? 1 : random.nextInt(ways));
    }

    private String spell(int type) {
        String literal = MullionLexer.VOCABULARY.getLiteralName(type);
        return switch (type) {
            case Token.EOF -> "";
            case MullionLexer.STRING -> any(STRINGS);
            case MullionLexer.INTEGER_NUMBER -> any(INTEGERS);
            case MullionLexer.DECIMAL_NUMBER -> any(words(".5 1. 0." + "1".repeat(40)));
            case MullionLexer.DOUBLE_NUMBER -> any(words("1e308 1e-400 0e0"));
            case MullionLexer.HEX_STRING -> any(words("x'' 0xFF x'61'"));
            case MullionLexer.BIT_STRING -> "b'101'";
            case MullionLexer.INTRODUCER -> "_binary";
            case MullionLexer.NEQ -> "<>";
            case MullionLexer.PARAMETER -> "?";
            case MullionLexer.SYSTEM_VARIABLE -> "@@version";
            case MullionLexer.USER_VARIABLE -> "@v";
            case MullionLexer.UNTERMINATED -> any(words("' ` /*"));
            default -> literal == null ? any(NAMES) : literal.substring(1, literal.length() - 1);
        };
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> words(String text) {
        return Stream.of(text.split(" +")).toList();
    }
}
