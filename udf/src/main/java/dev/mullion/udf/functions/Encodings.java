package dev.mullion.udf.functions;

import java.util.Base64;
import java.util.HexFormat;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Writes bytes as text, and reads them back. */
public final class Encodings {
    private Encodings() {}

    public static String hex(byte[] bytes) {
        return HexFormat.of().withUpperCase().formatHex(bytes);
    }

    /** Text that is not pairs of hexadecimal digits gives the empty string. */
    public static String unhex(String digits) {
        boolean valid = digits.length() % 2 == 0 && digits.chars().allMatch(HexFormat::isHexDigit);
        return valid ? Conversions.bytesToText(HexFormat.of().parseHex(digits)) : "";
    }

    public static String toBase64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    public static @Nullable String fromBase64(String text) {
        byte[] bytes = decodeBase64(text);
        return bytes == null ? null : Conversions.bytesToText(bytes);
    }

    public static long crc32(byte[] bytes) {
        CRC32 sum = new CRC32();
        sum.update(bytes);
        return sum.getValue();
    }

    /** Null unless the text is base64 with its padding. */
    static byte @Nullable [] decodeBase64(String text) {
        try {
            return text.length() % 4 == 0 ? Base64.getDecoder().decode(text) : null;
        } catch (IllegalArgumentException invalid) {
            return null;
        }
    }
}
