package dev.mullion.store.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.columnar.UserError;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/**
 * The checksum of a metadata file. In a JSON object it is the first member, which Paimon's readers
 * pass over, and it covers every byte after that.
 */
public final class Seal {
    private static final int START_BYTES = start("00000000").length();

    /** In a snapshot it is inside a string, and so has an escaped quote. */
    private static final Pattern FORMAT = Pattern.compile("\"formatVersion\\\\?\" ?: ?(\\d{1,9})");

    private Seal() {}

    /** The CRC-32 of the bytes from {@code start} on, as eight hex digits. */
    public static String checksum(byte[] bytes, int start) {
        CRC32 crc = new CRC32();
        crc.update(bytes, start, bytes.length - start);
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }

    /** Adds the checksum to a JSON object that has at least one member. */
    public static String close(String object) {
        String members = object.substring(1);
        return start(checksum(members.getBytes(UTF_8), 0)) + members;
    }

    /** The object as it was before it was closed. */
    public static String open(byte[] stored, Location file) {
        if (stored.length > START_BYTES) {
            byte[] start = start(checksum(stored, START_BYTES)).getBytes(UTF_8);
            if (Arrays.equals(start, 0, START_BYTES, stored, 0, START_BYTES)) {
                return "{" + new String(stored, START_BYTES, stored.length - START_BYTES, UTF_8);
            }
        }
        // A later format may guard its files in another way.
        Matcher format = FORMAT.matcher(new String(stored, UTF_8));
        if (format.find() && Integer.parseInt(format.group(1)) > Json.FORMAT_VERSION) {
            throw new UserError(
                    Json.tooNew(file, Integer.parseInt(format.group(1)))
                            + " If no newer one wrote it, it is damaged: restore it from a backup.");
        }
        throw FileErrors.damaged(
                file, stored.length == 0 ? "It is empty" : "It does not match its checksum");
    }

    private static String start(String checksum) {
        return "{\"checksum\":\"" + checksum + "\",";
    }
}
