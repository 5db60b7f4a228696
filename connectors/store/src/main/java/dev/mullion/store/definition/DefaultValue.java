package dev.mullion.store.definition;

import java.io.Serializable;

/**
 * What a column holds when a load leaves it out.
 *
 * @param text a literal's value without quotes, which is read as the column's type; else empty
 */
public record DefaultValue(Kind kind, String text) implements Serializable {
    public static final DefaultValue CURRENT_DATE = new DefaultValue(Kind.CURRENT_DATE, "");

    /** What a BITMAP holds with no DEFAULT clause too. */
    public static final DefaultValue BITMAP_EMPTY = new DefaultValue(Kind.BITMAP_EMPTY, "");

    /** Has as many fraction digits as its column. */
    public static final DefaultValue CURRENT_TIMESTAMP =
            new DefaultValue(Kind.CURRENT_TIMESTAMP, "");

    /** The names are part of the stored format. */
    public enum Kind {
        LITERAL,
        CURRENT_DATE,
        CURRENT_TIMESTAMP,
        BITMAP_EMPTY
    }

    public static DefaultValue literal(String text) {
        return new DefaultValue(Kind.LITERAL, text);
    }
}
