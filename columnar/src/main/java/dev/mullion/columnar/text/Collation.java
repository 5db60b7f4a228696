package dev.mullion.columnar.text;

import dev.mullion.columnar.UserError;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The collations of MySQL that Mullion can follow. */
public enum Collation {
    BINARY,
    UTF8MB4_0900_BIN,
    UTF8MB4_0900_AI_CI,
    UTF8MB4_0900_AS_CI,
    UTF8MB4_0900_AS_CS,
    UTF8MB4_BIN,
    UTF8MB4_GENERAL_CI,
    UTF8MB4_UNICODE_CI,
    UTF8MB3_BIN,
    UTF8MB3_GENERAL_CI,
    UTF8MB3_UNICODE_CI,
    LATIN1_BIN,
    LATIN1_SWEDISH_CI,
    ASCII_BIN,
    ASCII_GENERAL_CI;

    private final boolean padsSpaces = !name().matches("BINARY|.*_0900_.*");

    /** By MySQL's name, in any case. {@code utf8} is short for {@code utf8mb3}. */
    public static Optional<Collation> find(String name) {
        String full = name.toLowerCase(Locale.ROOT).replaceFirst("^utf8_", "utf8mb3_");
        return Arrays.stream(values()).filter(known -> known.toString().equals(full)).findFirst();
    }

    public static Collation named(String name) {
        return find(name)
                .orElseThrow(
                        () ->
                                new UserError(
                                        "The collation '%s' is not supported. Use one of %s."
                                                .formatted(name, Arrays.toString(values()))));
    }

    public String characterSet() {
        return toString().replaceFirst("_.*", "");
    }

    /** Whether strings compare as their bytes do, like those that declare no collation. */
    public boolean comparesBytes() {
        return this == BINARY || this == UTF8MB4_0900_BIN;
    }

    /** Whether the shorter of two strings is compared as if spaces followed it. */
    public boolean padsSpaces() {
        return padsSpaces;
    }

    public boolean ignoresCase() {
        return name().endsWith("_CI");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
