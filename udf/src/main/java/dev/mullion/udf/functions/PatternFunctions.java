package dev.mullion.udf.functions;

import dev.mullion.columnar.UserError;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.utils.ThreadLocalCache;

/** LIKE and regular expressions. */
public final class PatternFunctions {
    private static final ThreadLocalCache<String, Pattern> PATTERNS =
            ThreadLocalCache.of(PatternFunctions::compile);
    private static final Pattern REPLACEMENT_PART = Pattern.compile("\\\\.?|\\$", Pattern.DOTALL);

    private PatternFunctions() {}

    /** Matches UTF-8 bytes, going back only to the last %, so the worst case is quadratic. */
    public static boolean like(
            BinaryStringData value, BinaryStringData wildcards, BinaryStringData escapeText) {
        byte[] text = value.toBytes();
        byte[] pattern = wildcards.toBytes();
        int escape = escapeByte(escapeText);
        int t = 0;
        int p = 0;
        int retryText = -1;
        int retryPattern = -1;
        while (t < text.length) {
            boolean escaped = p + 1 < pattern.length && pattern[p] == escape;
            int at = escaped ? p + 1 : p;
            if (at < pattern.length && !escaped && pattern[at] == '%') {
                retryPattern = ++p;
                retryText = t;
            } else if (at < pattern.length && !escaped && pattern[at] == '_') {
                t = nextCharacter(text, t);
                p++;
            } else if (at < pattern.length && pattern[at] == text[t]) {
                t++;
                p = at + 1;
            } else if (retryPattern >= 0) {
                retryText = nextCharacter(text, retryText);
                t = retryText;
                p = retryPattern;
            } else {
                return false;
            }
        }
        while (p < pattern.length && pattern[p] == '%' && escape != '%') {
            p++;
        }
        return p == pattern.length;
    }

    public static boolean regexp(String text, Pattern pattern) {
        return pattern.matcher(text).find();
    }

    public static String regexpExtract(String text, Pattern pattern, long group) {
        Matcher match = pattern.matcher(text);
        return group >= 0 && group <= match.groupCount() && match.find()
                ? Objects.requireNonNullElse(match.group((int) group), "")
                : "";
    }

    /** In the replacement, {@code \1} is the first group and {@code $} is just a dollar sign. */
    public static String regexpReplace(String text, Pattern pattern, String replacement) {
        Matcher match = pattern.matcher(text);
        String template =
                REPLACEMENT_PART
                        .matcher(replacement)
                        .replaceAll(
                                part ->
                                        Matcher.quoteReplacement(
                                                inJava(part.group(), match.groupCount())));
        return match.replaceAll(template);
    }

    static Pattern pattern(String text) {
        return PATTERNS.get(text);
    }

    private static String inJava(String part, int groups) {
        char last = part.charAt(part.length() - 1);
        if (last < '0' || last > '9') {
            return "\\" + last;
        }
        if (last - '0' > groups) {
            throw new UserError(
                    "The replacement refers to group "
                            + last
                            + ", but the pattern has "
                            + groups
                            + ".");
        }
        return "$" + last;
    }

    private static int escapeByte(BinaryStringData escape) {
        if (escape.getSizeInBytes() > 1) {
            throw new UserError("ESCAPE '" + escape + "' must be one ASCII character, or empty.");
        }
        return escape.getSizeInBytes() == 0 ? Integer.MIN_VALUE : escape.byteAt(0);
    }

    private static int nextCharacter(byte[] text, int at) {
        int next = at + 1;
        while (next < text.length && (text[next] & 0xC0) == 0x80) {
            next++;
        }
        return next;
    }

    private static Pattern compile(String pattern) {
        try {
            return Pattern.compile(withPosixClasses(pattern), Pattern.DOTALL);
        } catch (PatternSyntaxException invalid) {
            throw new UserError(
                    "The regular expression '"
                            + pattern
                            + "' is invalid: "
                            + invalid.getDescription()
                            + ".",
                    invalid);
        }
    }

    /** Java would read {@code [[:digit:]]} as a set of letters. */
    private static String withPosixClasses(String pattern) {
        String translated = pattern.replace("[:word:]", "\\w");
        for (String name :
                List.of(
                        "Alnum", "Alpha", "ASCII", "Blank", "Cntrl", "Digit", "Graph", "Lower",
                        "Print", "Punct", "Space", "Upper", "XDigit")) {
            translated =
                    translated.replace(
                            "[:" + name.toLowerCase(Locale.ROOT) + ":]", "\\p{" + name + "}");
        }
        return translated;
    }
}
