package dev.mullion.udf.functions;

import dev.mullion.columnar.UserError;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stops a regular expression whose backtracking would go on for hours, by counting what it reads.
 */
final class MeteredText implements CharSequence {
    private static final long FREE_READS = 50_000_000;
    private static final long READS_PER_CHARACTER = 1000;

    private final String text;
    private final Pattern pattern;
    private long readsLeft;

    private MeteredText(String text, Pattern pattern) {
        this.text = text;
        this.pattern = pattern;
        readsLeft = FREE_READS + READS_PER_CHARACTER * text.length();
    }

    static Matcher matcher(Pattern pattern, String text) {
        return pattern.matcher(new MeteredText(text, pattern));
    }

    @Override
    public char charAt(int index) {
        if (--readsLeft < 0) {
            throw new UserError(
                    "The regular expression '%s' takes too many steps on a text of %d characters. Remove repeats within repeats, or write *+ for *."
                            .formatted(pattern, text.length()));
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.substring(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}
