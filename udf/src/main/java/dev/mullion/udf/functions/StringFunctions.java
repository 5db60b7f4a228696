package dev.mullion.udf.functions;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.NumberText;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.jspecify.annotations.Nullable;

/** Functions of strings. Positions count characters, from 1. */
public final class StringFunctions {
    /** The most characters that a function will produce from a short input. */
    private static final long MAX_RESULT = 1 << 26;

    private StringFunctions() {}

    public static int length(BinaryStringData text) {
        return text.getSizeInBytes();
    }

    public static int charLength(BinaryStringData text) {
        return text.numChars();
    }

    public static BinaryStringData substr(BinaryStringData text, long position) {
        return substr(text, position, Integer.MAX_VALUE);
    }

    public static BinaryStringData substr(BinaryStringData text, long position, long length) {
        long start = position < 0 ? text.numChars() + position : position - 1;
        int size = text.getSizeInBytes();
        return start < 0 || start >= size || length <= 0
                ? BinaryStringData.EMPTY_UTF8
                : text.substring((int) start, (int) (start + Math.min(length, size)));
    }

    public static BinaryStringData left(BinaryStringData text, long length) {
        return substr(text, 1, length);
    }

    public static BinaryStringData right(BinaryStringData text, long length) {
        return length <= 0
                ? BinaryStringData.EMPTY_UTF8
                : substr(text, -Math.min(length, text.numChars()));
    }

    public static String trim(String text) {
        return trim(text, " ");
    }

    public static String trim(String text, String removed) {
        return rtrim(ltrim(text, removed), removed);
    }

    public static String ltrim(String text) {
        return ltrim(text, " ");
    }

    public static String ltrim(String text, String removed) {
        int start = 0;
        while (!removed.isEmpty() && text.startsWith(removed, start)) {
            start += removed.length();
        }
        return text.substring(start);
    }

    public static String rtrim(String text) {
        return rtrim(text, " ");
    }

    public static String rtrim(String text, String removed) {
        int end = text.length();
        while (!removed.isEmpty() && text.startsWith(removed, end - removed.length())) {
            end -= removed.length();
        }
        return text.substring(0, end);
    }

    public static String replace(String text, String old, String replacement) {
        return old.isEmpty() ? text : text.replace(old, replacement);
    }

    public static String reverse(String text) {
        return new StringBuilder(text).reverse().toString();
    }

    public static String repeat(String text, long times) {
        return times <= 0 || text.isEmpty()
                ? ""
                : text.repeat(checkedLength((double) times * text.length()) / text.length());
    }

    public static String space(long times) {
        return repeat(" ", times);
    }

    public static @Nullable String lpad(String text, long length, String pad) {
        return length < 0 ? null : padding(text, length, pad) + prefix(text, length);
    }

    public static @Nullable String rpad(String text, long length, String pad) {
        return length < 0 ? null : prefix(text, length) + padding(text, length, pad);
    }

    public static int instr(String text, String part) {
        return locate(part, text);
    }

    public static int locate(String part, String text) {
        return locate(part, text, 1);
    }

    public static int locate(String part, String text, long from) {
        if (from < 1 || from > characters(text) + 1L) {
            return 0;
        }
        int index = text.indexOf(part, text.offsetByCodePoints(0, (int) from - 1));
        return index < 0 ? 0 : text.codePointCount(0, index) + 1;
    }

    public static int strcmp(BinaryStringData left, BinaryStringData right) {
        return Integer.signum(CodePointOrder.compareText(left, right));
    }

    public static int findInSet(String item, String list) {
        return Arrays.asList(split(list, ",")).indexOf(item) + 1;
    }

    public static boolean startsWith(BinaryStringData text, BinaryStringData prefix) {
        return text.startsWith(prefix);
    }

    public static boolean endsWith(BinaryStringData text, BinaryStringData suffix) {
        return text.endsWith(suffix);
    }

    public static @Nullable String splitPart(String text, String separator, long number) {
        String[] parts = split(text, separator);
        long index = number < 0 ? parts.length + number : number - 1;
        return parts.length == 1 || index < 0 || index >= parts.length ? null : parts[(int) index];
    }

    public static String substringIndex(String text, String separator, long count) {
        List<String> parts = Arrays.asList(split(text, separator));
        int kept = (int) Math.min(Math.abs((double) count), parts.size());
        return separator.isEmpty()
                ? ""
                : String.join(
                        separator,
                        count < 0
                                ? parts.subList(parts.size() - kept, parts.size())
                                : parts.subList(0, kept));
    }

    public static int ascii(BinaryStringData text) {
        return text.getSizeInBytes() == 0 ? 0 : Byte.toUnsignedInt(text.byteAt(0));
    }

    private static String[] split(String text, String separator) {
        return separator.isEmpty()
                ? new String[] {text}
                : org.apache.commons.lang3.StringUtils.splitByWholeSeparatorPreserveAllTokens(
                        text, separator);
    }

    private static String padding(String text, long length, String pad) {
        long missing = length - characters(text);
        return missing <= 0 || pad.isEmpty()
                ? ""
                : prefix(repeat(pad, missing / characters(pad)) + pad, missing);
    }

    private static String prefix(String text, long length) {
        return text.substring(
                0, text.offsetByCodePoints(0, (int) Math.min(length, characters(text))));
    }

    private static int characters(String text) {
        return text.codePointCount(0, text.length());
    }

    private static int checkedLength(double length) {
        if (length > MAX_RESULT) {
            throw new UserError(
                    "A string of "
                            + NumberText.format(length)
                            + " characters is too long. The most is "
                            + MAX_RESULT
                            + ".");
        }
        return (int) length;
    }
}
