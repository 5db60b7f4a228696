package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.UserError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A formula over tag values, such as {@code (a|b)-c}. As in Doris, the operators {@code & | ^ -}
 * apply from left to right, and a backslash makes the next character part of a tag. Spaces round a
 * tag do not count.
 *
 * @param tags the tag values, in the order of their numbers
 */
public record TagExpression(List<String> tags, TagFormula formula) {
    private static final Pattern TOKEN =
            Pattern.compile(
                    "\\G\\s*+(?:([-&|^()])|((?:\\\\.|[^-&|^()\\\\\\s]|\\s++(?=[^-&|^()]))++))\\s*+",
                    Pattern.DOTALL);
    private static final int OPEN = 0;

    public static TagExpression parse(String text) {
        List<String> tags = new ArrayList<>();
        List<Integer> steps = new ArrayList<>();
        Deque<Integer> waiting = new ArrayDeque<>();
        boolean wantsOperand = true;
        int end = 0;
        for (Matcher token = TOKEN.matcher(text); token.find(); end = token.end()) {
            String sign = token.group(1);
            if (wantsOperand != (sign == null || sign.equals("("))) {
                throw malformed(text);
            }
            wantsOperand = sign != null && !sign.equals(")");
            if (sign == null) {
                String tag = token.group(2).replaceAll("(?s)\\\\(.)", "$1");
                if (!tags.contains(tag)) {
                    tags.add(tag);
                }
                steps.add(tags.indexOf(tag));
            } else if (sign.equals(")")) {
                if (waiting.poll() == null) {
                    throw malformed(text);
                }
            } else {
                waiting.push(sign.equals("(") ? OPEN : -1 - TagFormula.SIGNS.indexOf(sign));
            }
            if (!wantsOperand && !waiting.isEmpty() && waiting.element() != OPEN) {
                steps.add(waiting.pop());
            }
        }
        if (wantsOperand || !waiting.isEmpty() || end < text.length()) {
            throw malformed(text);
        }
        return new TagExpression(
                List.copyOf(tags), new TagFormula(tags.size(), List.copyOf(steps)));
    }

    private static UserError malformed(String text) {
        return new UserError(
                "'"
                        + text
                        + "' is not a formula of tags. Write one such as '(a|b)&c', with the operators & | ^ and -.");
    }
}
