package dev.mullion.columnar.text;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;

/** The parts of a number written as {@code [sign] digits [. digits] [e [sign] digits]}. */
final class Numeral {
    private static final int MAX_LONG_DIGITS = 18;
    private static final int MAX_EXPONENT_DIGITS = 4;

    /** Longer than any double written out in full. It bounds the cost of exact parsing. */
    private static final int MAX_LENGTH = 1100;

    private final byte[] text;
    private final int start;
    private final int length;
    private final int digits;

    final boolean valid;
    final boolean negative;

    /** Whether there is neither a point nor an exponent. */
    final boolean integral;

    /** The digits without the point, if {@link #fitsLong()}. */
    final long magnitude;

    /** The number is the magnitude divided by ten to this power. */
    final int scale;

    Numeral(byte[] text, int from, int count) {
        TextCursor cursor = new TextCursor(text, from, count);
        this.text = text;
        start = cursor.position();
        length = cursor.remaining();
        negative = cursor.takeMinus();
        int wholeDigits = cursor.digitsAhead();
        long whole = cursor.appendDigits(0, wholeDigits);
        integral = cursor.atEnd();
        int fractionDigits = cursor.take('.') ? cursor.digitsAhead() : 0;
        magnitude = cursor.appendDigits(whole, fractionDigits);
        digits = wholeDigits + fractionDigits;
        int exponent = 0;
        boolean exponentValid = true;
        if (cursor.take('e') || cursor.take('E')) {
            int sign = cursor.takeMinus() ? -1 : 1;
            int exponentDigits = cursor.digitsAhead();
            exponentValid = exponentDigits > 0 && exponentDigits <= MAX_EXPONENT_DIGITS;
            exponent = sign * cursor.digits(exponentDigits);
        }
        scale = fractionDigits - exponent;
        valid = digits > 0 && exponentValid && cursor.atEnd() && length <= MAX_LENGTH;
    }

    boolean fitsLong() {
        return digits <= MAX_LONG_DIGITS;
    }

    long unscaled() {
        return negative ? -magnitude : magnitude;
    }

    BigDecimal toBigDecimal() {
        return fitsLong() ? BigDecimal.valueOf(unscaled(), scale) : new BigDecimal(toString());
    }

    @Override
    public String toString() {
        return new String(text, start, length, StandardCharsets.ISO_8859_1);
    }
}
