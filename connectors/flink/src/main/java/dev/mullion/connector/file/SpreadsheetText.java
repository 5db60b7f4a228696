package dev.mullion.connector.file;

import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** What the writer and the reader of CSV must agree on, for text to stay the same text. */
public final class SpreadsheetText {
    /** Before a cell, tells a spreadsheet that it is text. */
    static final byte GUARD = '\'';

    private static final String FORMULA_STARTS = "=+-@\t\r\n'";
    private static final int MAX_TOTAL_BYTES = 20;

    private static final Pattern TOTAL =
            Pattern.compile("(?i)((grand )?totals?|sum|summe|gesamt):? *");
    private static final Pattern MISSING =
            Pattern.compile("(?i)\\s*(|-|\\?|\\\\N|null|none|#?n/?a)\\s*");
    private static final byte BYTE_ORDER_MARK_START = (byte) 0xEF;

    private SpreadsheetText() {}

    /** Text that starts with the guard gets one too, so that taking one off is always right. */
    public static boolean needsGuard(byte[] text, int start, int length) {
        int at = start;
        while (at < start + length && text[at] == ' ') {
            at++;
        }
        return at < start + length && FORMULA_STARTS.indexOf(text[at]) >= 0;
    }

    public static byte[] guarded(byte[] text, int start, int length) {
        byte[] guarded = new byte[length + 1];
        guarded[0] = GUARD;
        System.arraycopy(text, start, guarded, 1, length);
        return guarded;
    }

    /**
     * Whether without quotes the text could pass for NULL, padding, a comment or a total's label.
     */
    public static boolean isDoubtful(byte[] text, int start, int length) {
        if (length == 0 || text[start + length - 1] == ' ') {
            return true;
        }
        byte first = text[start];
        return first == ' '
                || first == '\\'
                || first == '#'
                || first == BYTE_ORDER_MARK_START
                || isTotal(text, start, length);
    }

    /** Whether people write this for a value that they do not have. */
    static boolean looksMissing(String text) {
        return MISSING.matcher(text).matches();
    }

    /** Whether the text is the label of a row of totals. */
    static boolean isTotal(byte[] text, int start, int length) {
        return length > 2
                && length <= MAX_TOTAL_BYTES
                && startsAsTotal(text[start] | ' ', text[start + 1] | ' ')
                && TOTAL.matcher(new String(text, start, length, StandardCharsets.ISO_8859_1))
                        .matches();
    }

    /** Spares nearly all text the pattern. */
    private static boolean startsAsTotal(int first, int second) {
        return (first == 't' && second == 'o')
                || (first == 's' && second == 'u')
                || (first == 'g' && (second == 'r' || second == 'e'));
    }
}
