package dev.mullion.connector.file;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Tells which fields stand for NULL. */
final class NullRule {
    private static final byte[] ESCAPED = bytes("\\N");
    private static final byte[] UPPER_WORD = bytes("NULL");
    private static final byte[] LOWER_WORD = bytes("null");

    private final byte @Nullable [] chosen;

    NullRule(FileOptions options) {
        chosen = options.nullValue() == null ? null : bytes(options.nullValue());
    }

    /** Whether the field says NULL outright. */
    boolean isMarker(Records record, int field) {
        return record.marks[field] == Records.Mark.NULL
                || (record.marks[field] == Records.Mark.BARE && record.holds(field, ESCAPED))
                || (chosen != null && record.holds(field, chosen));
    }

    /** Whether the field is NULL in a column that does not hold text. */
    boolean isMissing(Records record, int field) {
        return record.isBlank(field)
                || record.holds(field, ESCAPED)
                || record.holds(field, UPPER_WORD)
                || record.holds(field, LOWER_WORD)
                || isMarker(record, field);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
