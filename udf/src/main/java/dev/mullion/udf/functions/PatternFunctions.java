package dev.mullion.udf.functions;

import dev.mullion.columnar.UserError;
import dev.mullion.udf.kernel.Synonyms;
import dev.mullion.udf.rows.Slice;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** LIKE and regular expressions. */
public final class PatternFunctions {
    private PatternFunctions() {}

    /** Matches UTF-8 bytes, going back only to the last %, so the worst case is quadratic. */
    public static boolean like(Slice value, Slice wildcards, Slice escapeText) {
        byte[] text = value.data();
        byte[] pattern = wildcards.data();
        int escape = escapeByte(escapeText);
        int t = value.start();
        int p = wildcards.start();
        int end = wildcards.end();
        int retryText = -1;
        int retryPattern = -1;
        while (t < value.end()) {
            boolean escaped = p + 1 < end && pattern[p] == escape;
            int at = escaped ? p + 1 : p;
            if (at < end && !escaped && pattern[at] == '%') {
                if (++p == end) {
                    return true;
                }
                retryPattern = p;
                retryText = t;
            } else if (at < end && !escaped && pattern[at] == '_') {
                t = value.skip(t, 1);
                p++;
            } else if (at < end && pattern[at] == text[t]) {
                t++;
                p = at + 1;
            } else if (retryPattern >= 0) {
                retryText = value.skip(retryText, 1);
                t = retryText;
                p = retryPattern;
            } else {
                return false;
            }
        }
        while (p < end && pattern[p] == '%' && escape != '%') {
            p++;
        }
        return p == end;
    }

    @Synonyms("regexp_like")
    public static boolean regexp(String text, Pattern pattern) {
        return find(MeteredText.matcher(pattern, text));
    }

    public static String regexpExtract(String text, Pattern pattern, long group) {
        return Objects.requireNonNullElse(regexpExtractOrNull(text, pattern, group), "");
    }

    public static @Nullable String regexpExtractOrNull(String text, Pattern pattern, long group) {
        Matcher match = MeteredText.matcher(pattern, text);
        return group >= 0 && group <= match.groupCount() && find(match)
                ? group(match, (int) group)
                : null;
    }

    /**
     * The first group of every match, as text such as {@code ['a','b']}; empty if there is none.
     */
    public static String regexpExtractAll(String text, Pattern pattern) {
        StringJoiner all = new StringJoiner("','", "['", "']").setEmptyValue("");
        Matcher match = MeteredText.matcher(pattern, text);
        while (match.groupCount() > 0 && find(match)) {
            all.add(group(match, 1));
        }
        return all.toString();
    }

    public static String regexpReplace(String text, Pattern pattern, String replacement) {
        return replace(text, pattern, replacement, Integer.MAX_VALUE);
    }

    public static String regexpReplaceOne(String text, Pattern pattern, String replacement) {
        return replace(text, pattern, replacement, 1);
    }

    /** In the replacement, {@code \1} is the first group and {@code $} is just a dollar sign. */
    private static String replace(String text, Pattern pattern, String replacement, int most) {
        Matcher match = MeteredText.matcher(pattern, text);
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (int count = 0; count < most && find(match); count++) {
            result.append(text, copied, match.start());
            for (int at = 0; at < replacement.length(); at++) {
                boolean escaped = replacement.charAt(at) == '\\' && at + 1 < replacement.length();
                char next = replacement.charAt(escaped ? ++at : at);
                if (escaped && next >= '0' && next <= '9') {
                    result.append(group(match, next - '0'));
                } else {
                    result.append(next);
                }
            }
            copied = match.end();
            StringFunctions.checkedLength(result.length());
        }
        return result.append(text, copied, text.length()).toString();
    }

    private static boolean find(Matcher match) {
        try {
            return match.find();
        } catch (StackOverflowError tooDeep) {
            throw new UserError(
                    "The regular expression '%s' repeats a group too often for this text. Write [ab]* for (a|b)*, or (a|b)*+."
                            .formatted(match.pattern()));
        }
    }

    private static String group(Matcher match, int group) {
        if (group > match.groupCount()) {
            throw new UserError(
                    "The replacement refers to group %d, but the pattern has %d."
                            .formatted(group, match.groupCount()));
        }
        return Objects.requireNonNullElse(match.group(group), "");
    }

    static int escapeByte(Slice escape) {
        if (escape.length() > 1) {
            throw new UserError("ESCAPE '" + escape + "' must be one ASCII character, or empty.");
        }
        return escape.length() == 0 ? Integer.MIN_VALUE : escape.data()[escape.start()];
    }
}
