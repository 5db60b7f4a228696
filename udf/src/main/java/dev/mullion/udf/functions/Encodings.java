package dev.mullion.udf.functions;

import dev.mullion.udf.kernel.Synonyms;
import dev.mullion.udf.kernel.TakesNull;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Set;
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

    /** MySQL's CHAR: each number gives its bytes from the first that is not zero. */
    @TakesNull
    @Synonyms("char")
    public static String charOfCodes(@Nullable Integer... codes) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (Integer code : codes) {
            for (int shift = Integer.SIZE - Byte.SIZE;
                    code != null && shift >= 0;
                    shift -= Byte.SIZE) {
                if (code >>> shift != 0 || shift == 0) {
                    bytes.write(code >>> shift);
                }
            }
        }
        return bytes.toString(StandardCharsets.UTF_8);
    }

    public static @Nullable String sha2(byte[] bytes, int bits) throws NoSuchAlgorithmException {
        return Set.of(224, 256, 384, 512).contains(bits)
                ? HexFormat.of().formatHex(MessageDigest.getInstance("SHA-" + bits).digest(bytes))
                : null;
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
