package dev.mullion.udf.functions;

import dev.mullion.udf.collation.TextOrder;
import dev.mullion.udf.rows.Slice;
import java.util.List;

/** What the planner calls in place of the functions that compare text, under a collation. */
public final class CollatedText {
    private static final Slice BACKSLASH = Slice.of("\\");

    private CollatedText() {}

    public static String collationKey(String text, TextOrder order) {
        return order.key(text);
    }

    public static int collatedStrcmp(String left, String right, TextOrder order) {
        return StringFunctions.strcmp(Slice.of(order.key(left)), Slice.of(order.key(right)));
    }

    public static String collatedLeastText(String left, String right, TextOrder order) {
        return collatedStrcmp(left, right, order) <= 0 ? left : right;
    }

    public static String collatedGreatestText(String left, String right, TextOrder order) {
        return collatedStrcmp(left, right, order) > 0 ? left : right;
    }

    /**
     * As in MySQL, one character matches one, so 'ß' is not like 'ss' even where they are equal.
     */
    public static boolean collatedLike(
            String text, String wildcards, TextOrder order, Slice escapeText) {
        int escape = PatternFunctions.escapeByte(escapeText);
        StringBuilder value = new StringBuilder();
        text.codePoints().forEach(each -> value.appendCodePoint(order.representative(each)));
        StringBuilder pattern = new StringBuilder();
        int[] written = wildcards.codePoints().toArray();
        for (int at = 0; at < written.length; at++) {
            boolean escaped = written[at] == escape && at + 1 < written.length;
            int character = written[escaped ? ++at : at];
            if (!escaped && (character == '%' || character == '_')) {
                pattern.appendCodePoint(character);
            } else {
                pattern.append('\\').appendCodePoint(order.representative(character));
            }
        }
        return PatternFunctions.like(
                Slice.of(value.toString()), Slice.of(pattern.toString()), BACKSLASH);
    }

    public static String patternInAnyCase(String pattern) {
        return "(?iu)" + pattern;
    }

    public static int collatedInstr(String text, String part, TextOrder order) {
        return collatedLocate(part, text, order);
    }

    public static int collatedLocate(String part, String text, TextOrder order) {
        return order.find(part, text) + 1;
    }

    public static int collatedLocate(String part, String text, TextOrder order, long from) {
        if (from < 1 || from > text.codePointCount(0, text.length()) + 1L) {
            return 0;
        }
        int found = order.find(part, text.substring(text.offsetByCodePoints(0, (int) from - 1)));
        return found < 0 ? 0 : found + (int) from;
    }

    public static int collatedFindInSet(String item, String list, TextOrder order) {
        List<String> items = list.isEmpty() ? List.of() : List.of(list.split(",", -1));
        for (int i = 0; i < items.size(); i++) {
            if (order.sameUnpadded(items.get(i), item)) {
                return i + 1;
            }
        }
        return 0;
    }
}
