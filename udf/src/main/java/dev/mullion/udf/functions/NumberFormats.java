package dev.mullion.udf.functions;

import dev.mullion.udf.rows.Slice;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes numbers for people, and in other bases. */
public final class NumberFormats {
    private static final int MAX_DECIMALS = 30;

    private NumberFormats() {}

    /** MySQL's FORMAT: commas between thousands, and halves away from zero. */
    public static String formatRound(BigDecimal number, long decimals) {
        int scale = (int) Math.max(0, Math.min(decimals, MAX_DECIMALS));
        return String.format(
                Locale.US, "%,." + scale + "f", number.setScale(scale, RoundingMode.HALF_UP));
    }

    public static String formatRound(long number, long decimals) {
        return formatRound(BigDecimal.valueOf(number), decimals);
    }

    /** Any other number comes as its text, which keeps the digits of a DOUBLE as it prints. */
    public static @Nullable String formatRound(Slice text, long decimals) {
        Double number = Conversions.textToDouble(text);
        return number == null || !Double.isFinite(number)
                ? null
                : formatRound(BigDecimal.valueOf(number), decimals);
    }

    public static String bin(long number) {
        return Long.toBinaryString(number);
    }

    /**
     * MySQL's CONV, on 64 bits that are signed if the base is negative. Bad digits end the number.
     */
    public static @Nullable String conv(String digits, int from, int to) {
        if (!isBase(from) || !isBase(to)) {
            return null;
        }
        String text = digits.strip();
        boolean negative = text.startsWith("-");
        int base = Math.abs(from);
        long most = from > 0 ? -1 : negative ? Long.MIN_VALUE : Long.MAX_VALUE;
        long value = 0;
        for (int at = negative || text.startsWith("+") ? 1 : 0; at < text.length(); at++) {
            int digit = Character.digit(text.charAt(at), base);
            if (digit < 0) {
                break;
            }
            boolean fits =
                    Long.compareUnsigned(value, Long.divideUnsigned(most - digit, base)) <= 0;
            value = fits ? value * base + digit : most;
        }
        value = negative ? -value : value;
        return (to < 0 ? Long.toString(value, -to) : Long.toUnsignedString(value, to))
                .toUpperCase(Locale.ROOT);
    }

    private static boolean isBase(int base) {
        return Math.abs(base) >= Character.MIN_RADIX && Math.abs(base) <= Character.MAX_RADIX;
    }
}
