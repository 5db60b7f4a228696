package dev.mullion.udf.values;

import dev.mullion.columnar.UserError;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.flink.table.utils.ThreadLocalCache;

/** Compiles the regular expressions that users write. */
public final class Patterns {
    private static final ThreadLocalCache<String, Pattern> PATTERNS =
            ThreadLocalCache.of(Patterns::compile);

    private Patterns() {}

    public static Pattern of(String text) {
        return PATTERNS.get(text);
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
        String translated = pattern.replace("[:word:]", "\\w").replace("\\p{Han}", "\\p{IsHan}");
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
