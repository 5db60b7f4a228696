package dev.mullion.store.io;

import dev.mullion.columnar.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.annotation.JsonInclude;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/** Writes metadata records as JSON. The names of their components are the stored format. */
public final class Json {
    /** The newest stored format that this release reads, and the one it writes. */
    public static final int FORMAT_VERSION = 1;

    private static final ObjectMapper MAPPER =
            new ObjectMapper()
                    .setDefaultPropertyInclusion(
                            JsonInclude.Value.construct(
                                    JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS));

    private Json() {}

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads a record that has a {@code formatVersion}, which is checked before all else. */
    public static <T> T read(String text, Class<T> type, Object origin) {
        try {
            JsonNode tree = MAPPER.readTree(text);
            int version = tree.required("formatVersion").asInt();
            if (version > FORMAT_VERSION) {
                throw new UserError(tooNew(origin, version));
            }
            return MAPPER.treeToValue(tree, type);
        } catch (IOException | IllegalArgumentException e) {
            throw FileErrors.damaged(origin, e);
        }
    }

    static String tooNew(Object file, int format) {
        return ("%s is in stored format %d, and this release reads formats up to %d."
                        + " Use a newer release of Mullion.")
                .formatted(file, format, FORMAT_VERSION);
    }
}
