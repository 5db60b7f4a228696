package dev.mullion.udf.functions;

import dev.mullion.columnar.UserError;
import dev.mullion.udf.kernel.Synonyms;
import dev.mullion.udf.kernel.TakesNull;
import dev.mullion.udf.rows.Slice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Measures, cuts and builds strings. Positions count characters, from 1. */
public final class StringFunctions {
    /** The most bytes that a function will produce from a short input. */
    private static final long MAX_RESULT = Math.min(1 << 26, Runtime.getRuntime().maxMemory() / 16);

    private static final Slice SPACE = Slice.of(" ");

    private StringFunctions() {}

    @Synonyms("octet_length")
    public static int length(Slice text) {
        return text.length();
    }

    public static int length(byte[] bytes) {
        return bytes.length;
    }

    public static long bitLength(Slice text) {
        return (long) Byte.SIZE * text.length();
    }

    @Synonyms("character_length")
    public static int charLength(Slice text) {
        return text.characters();
    }

    @TakesNull
    public static boolean nullOrEmpty(@Nullable Slice text) {
        return text == null || text.length() == 0;
    }

    @TakesNull
    public static boolean notNullOrEmpty(@Nullable Slice text) {
        return !nullOrEmpty(text);
    }

    public static int ascii(Slice text) {
        return text.length() == 0 ? 0 : Byte.toUnsignedInt(text.data()[text.start()]);
    }

    public static int strcmp(Slice left, Slice right) {
        return Integer.signum(left.compare(right));
    }

    @Synonyms({"substring", "mid"})
    public static Slice substr(Slice text, long position) {
        long skipped = position < 0 ? text.characters() + position : position - 1;
        return text.range(skipped < 0 ? text.end() : text.skip(text.start(), skipped), text.end());
    }

    public static Slice substr(Slice text, long position, long length) {
        return left(substr(text, position), length);
    }

    @Synonyms("strleft")
    public static Slice left(Slice text, long length) {
        return text.range(text.start(), text.skip(text.start(), length));
    }

    @Synonyms("strright")
    public static Slice right(Slice text, long length) {
        return substr(text, -Math.max(0, Math.min(length, text.characters())));
    }

    public static Slice trim(Slice text) {
        return trim(text, SPACE);
    }

    public static Slice trim(Slice text, Slice removed) {
        return rtrim(ltrim(text, removed), removed);
    }

    public static Slice ltrim(Slice text) {
        return ltrim(text, SPACE);
    }

    public static Slice ltrim(Slice text, Slice removed) {
        int start = text.start();
        while (removed.length() > 0 && text.hasAt(start, removed)) {
            start += removed.length();
        }
        return text.range(start, text.end());
    }

    public static Slice rtrim(Slice text) {
        return rtrim(text, SPACE);
    }

    public static Slice rtrim(Slice text, Slice removed) {
        int end = text.end();
        while (removed.length() > 0 && text.hasAt(end - removed.length(), removed)) {
            end -= removed.length();
        }
        return text.range(text.start(), end);
    }

    public static Slice replace(Slice text, Slice old, Slice replacement) {
        return old.length() == 0 || text.find(old, text.start()) < 0
                ? text
                : join(text.split(old), replacement);
    }

    /** MySQL's INSERT: a negative length replaces all the rest. */
    public static Slice insert(Slice text, long position, long length, Slice replacement) {
        Slice rest = substr(text, Math.max(0, position));
        if (rest.length() == 0) {
            return text;
        }
        int end = length < 0 ? text.end() : text.skip(rest.start(), length);
        return join(
                List.of(text.range(text.start(), rest.start()), text.range(end, text.end())),
                replacement);
    }

    public static String reverse(String text) {
        return new StringBuilder(text).reverse().toString();
    }

    public static Slice repeat(Slice text, long times) {
        byte[] bytes = new byte[checkedLength((double) Math.max(0, times) * text.length())];
        for (int at = 0; at < bytes.length; ) {
            at = copy(text, bytes, at);
        }
        return Slice.of(bytes);
    }

    public static Slice space(long times) {
        return repeat(SPACE, times);
    }

    public static @Nullable Slice lpad(Slice text, long length, Slice pad) {
        return pad(text, length, pad, true);
    }

    public static @Nullable Slice rpad(Slice text, long length, Slice pad) {
        return pad(text, length, pad, false);
    }

    /** Leaves NULL parts out. */
    static Slice join(List<@Nullable Slice> all, Slice separator) {
        long length = -separator.length();
        for (Slice part : all) {
            length += part == null ? 0 : (long) part.length() + separator.length();
        }
        byte[] bytes = new byte[checkedLength((double) Math.max(0, length))];
        int at = -1;
        for (Slice part : all) {
            if (part != null) {
                at = copy(part, bytes, at < 0 ? 0 : copy(separator, bytes, at));
            }
        }
        return Slice.of(bytes);
    }

    static int checkedLength(double length) {
        if (length > MAX_RESULT) {
            throw new UserError(
                    "A string of %s bytes is too long. The most is %d."
                            .formatted(Conversions.doubleToText(length), MAX_RESULT));
        }
        return (int) length;
    }

    private static @Nullable Slice pad(Slice text, long length, Slice pad, boolean before) {
        if (length < 0) {
            return null;
        }
        long missing = length - text.characters();
        if (missing <= 0 || pad.length() == 0) {
            return left(text, missing <= 0 ? length : 0);
        }
        Slice padding =
                left(repeat(pad, (missing - 1) / Math.max(1, pad.characters()) + 1), missing);
        return join(before ? List.of(padding, text) : List.of(text, padding), Slice.EMPTY);
    }

    private static int copy(Slice from, byte[] to, int at) {
        System.arraycopy(from.data(), from.start(), to, at, from.length());
        return at + from.length();
    }
}
