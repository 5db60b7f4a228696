package dev.mullion.columnar.text;

/** A position in ASCII text, from which surrounding white space has been cut. */
final class TextCursor {
    private final byte[] text;
    private final int end;
    private int at;

    TextCursor(byte[] text, int start, int length) {
        int from = start;
        int to = start + length;
        while (from < to && isSpace(text[from])) {
            from++;
        }
        while (from < to && isSpace(text[to - 1])) {
            to--;
        }
        this.text = text;
        at = from;
        end = to;
    }

    boolean atEnd() {
        return at == end;
    }

    int position() {
        return at;
    }

    int remaining() {
        return end - at;
    }

    /** Steps over the next character if it is this one. */
    boolean take(char expected) {
        if (at < end && text[at] == expected) {
            at++;
            return true;
        }
        return false;
    }

    /** Steps over an optional sign, and tells whether it was a minus. */
    boolean takeMinus() {
        return !take('+') && take('-');
    }

    /** Steps over the rest of the text if it is this lower-case word, in any case. */
    boolean takeRest(String word) {
        if (remaining() != word.length()) {
            return false;
        }
        for (int i = 0; i < word.length(); i++) {
            if (Character.toLowerCase((char) text[at + i]) != word.charAt(i)) {
                return false;
            }
        }
        at = end;
        return true;
    }

    void skipSpaces() {
        while (at < end && isSpace(text[at])) {
            at++;
        }
    }

    /** How many digits come next. */
    int digitsAhead() {
        int to = at;
        while (to < end && text[to] >= '0' && text[to] <= '9') {
            to++;
        }
        return to - at;
    }

    /** Reads {@code count} digits as the lower digits of {@code value}. Overflow wraps. */
    long appendDigits(long value, int count) {
        long result = value;
        for (int i = 0; i < count; i++) {
            result = result * 10 + (text[at++] - '0');
        }
        return result;
    }

    int digits(int count) {
        return (int) appendDigits(0, count);
    }

    private static boolean isSpace(byte value) {
        return value == ' ' || (value >= '\t' && value <= '\r');
    }
}
