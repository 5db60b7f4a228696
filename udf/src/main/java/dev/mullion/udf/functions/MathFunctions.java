package dev.mullion.udf.functions;

import dev.mullion.udf.kernel.Synonyms;
import org.jspecify.annotations.Nullable;

/** Functions of numbers. An argument outside a function's domain gives NULL. */
public final class MathFunctions {
    private MathFunctions() {}

    public static @Nullable Double sqrt(double x) {
        return defined(Math.sqrt(x));
    }

    public static double cbrt(double x) {
        return Math.cbrt(x);
    }

    public static double atan2(double y, double x) {
        return Math.atan2(y, x);
    }

    @Synonyms("power")
    public static @Nullable Double pow(double base, double exponent) {
        return defined(Math.pow(base, exponent));
    }

    public static @Nullable Double ln(double x) {
        return x > 0 ? Math.log(x) : null;
    }

    public static @Nullable Double log(double x) {
        return ln(x);
    }

    public static @Nullable Double log(double base, double x) {
        return base > 0 && base != 1 && x > 0 ? Math.log(x) / Math.log(base) : null;
    }

    public static @Nullable Double log2(double x) {
        // Splitting off the exponent keeps powers of two exact.
        int exponent = Math.getExponent(x);
        return x > 0 ? exponent + Math.log(Math.scalb(x, -exponent)) / Math.log(2) : null;
    }

    public static @Nullable Double log10(double x) {
        return x > 0 ? Math.log10(x) : null;
    }

    public static @Nullable Double asin(double x) {
        return defined(Math.asin(x));
    }

    public static @Nullable Double acos(double x) {
        return defined(Math.acos(x));
    }

    public static int sign(double x) {
        return (int) Math.signum(x);
    }

    public static long bitand(long left, long right) {
        return left & right;
    }

    public static long bitor(long left, long right) {
        return left | right;
    }

    public static long bitxor(long left, long right) {
        return left ^ right;
    }

    public static long bitShiftLeft(long bits, long count) {
        return count < 0 || count >= Long.SIZE ? 0 : bits << count;
    }

    public static long bitShiftRight(long bits, long count) {
        return count < 0 || count >= Long.SIZE ? 0 : bits >>> count;
    }

    public static long bitnot(long bits) {
        return ~bits;
    }

    private static @Nullable Double defined(double result) {
        return Double.isNaN(result) ? null : result;
    }
}
