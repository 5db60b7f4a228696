package dev.mullion.store.account;

import dev.mullion.columnar.UserError;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;

/**
 * What is kept of a password: it is hashed twice, with SHA-1 and with SHA-256. MySQL's two
 * challenges can be checked against nothing else, so there is no salt.
 */
public record Password(String doubleSha1, String doubleSha256) {
    private static final String SHA1 = "SHA-1";
    private static final String SHA256 = "SHA-256";
    private static final int RANDOM_BYTES = 24;
    private static final SecureRandom RANDOM = new SecureRandom();

    public static Password of(String text) {
        if (text.isEmpty()) {
            throw new UserError("A password cannot be empty.");
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        HexFormat hex = HexFormat.of();
        return new Password(
                hex.formatHex(hash(SHA1, hash(SHA1, bytes))),
                hex.formatHex(hash(SHA256, hash(SHA256, bytes))));
    }

    static String randomText() {
        byte[] bytes = new byte[RANDOM_BYTES];
        RANDOM.nextBytes(bytes);
        return Base64.getUrlEncoder().encodeToString(bytes);
    }

    /** Checks the password itself, in UTF-8. */
    public boolean matches(byte[] clear) {
        return MessageDigest.isEqual(bytes(doubleSha256), hash(SHA256, hash(SHA256, clear)));
    }

    /** Checks a client's reply under {@code mysql_native_password}. */
    public boolean matchesNative(byte[] nonce, byte[] reply) {
        byte[] stored = bytes(doubleSha1);
        return unmasks(SHA1, reply, hash(SHA1, nonce, stored), stored);
    }

    /** Checks a client's reply under {@code caching_sha2_password}. */
    public boolean matchesSha2(byte[] nonce, byte[] reply) {
        byte[] stored = bytes(doubleSha256);
        return unmasks(SHA256, reply, hash(SHA256, stored, nonce), stored);
    }

    @Override
    public String toString() {
        return "<secret>";
    }

    /** A right reply is the password's single hash, masked. */
    private static boolean unmasks(String algorithm, byte[] reply, byte[] mask, byte[] stored) {
        if (reply.length != mask.length) {
            return false;
        }
        byte[] single = new byte[mask.length];
        for (int i = 0; i < mask.length; i++) {
            single[i] = (byte) (reply[i] ^ mask[i]);
        }
        return MessageDigest.isEqual(stored, hash(algorithm, single));
    }

    private static byte[] bytes(String hex) {
        return HexFormat.of().parseHex(hex);
    }

    private static byte[] hash(String algorithm, byte[]... parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            for (byte[] part : parts) {
                digest.update(part);
            }
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
