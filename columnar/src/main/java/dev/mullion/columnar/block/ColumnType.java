package dev.mullion.columnar.block;

import java.io.Serializable;

/**
 * What the values of a column mean, as far as sorting and arithmetic need to know.
 *
 * @param scale the digits after the point for the two decimal kinds, else 0
 */
public record ColumnType(Kind kind, int scale) implements Serializable {
    public static final ColumnType INTEGER = new ColumnType(Kind.INTEGER, 0);
    public static final ColumnType DOUBLE = new ColumnType(Kind.DOUBLE, 0);
    public static final ColumnType DATE = new ColumnType(Kind.DATE, 0);
    public static final ColumnType TIMESTAMP = new ColumnType(Kind.TIMESTAMP, 0);
    public static final ColumnType NANO_TIMESTAMP = new ColumnType(Kind.NANO_TIMESTAMP, 0);
    public static final ColumnType BYTES = new ColumnType(Kind.BYTES, 0);

    /** The most digits that any decimal may have. */
    public static final int MAX_PRECISION = 38;

    /** The most digits that a decimal held in a {@link LongColumn} may have. */
    public static final int MAX_NARROW_PRECISION = 18;

    /** The encodings. The first five are a {@link LongColumn}, the rest a {@link BytesColumn}. */
    public enum Kind {
        /** Integers of any width, and booleans as 0 and 1. */
        INTEGER,
        /** The bits of a double. Floats are widened. */
        DOUBLE,
        /** The unscaled value. */
        DECIMAL,
        /** Days since 1970. */
        DATE,
        /** Microseconds since 1970. */
        TIMESTAMP,
        /** The unscaled value, as {@link Int128} bytes. */
        WIDE_DECIMAL,
        /** Nanoseconds since 1970, as {@link Int128} bytes. */
        NANO_TIMESTAMP,
        /** UTF-8 text or binary data. Unsigned byte order is also code point order. */
        BYTES
    }

    public static ColumnType decimal(int precision, int scale) {
        return new ColumnType(
                precision <= MAX_NARROW_PRECISION ? Kind.DECIMAL : Kind.WIDE_DECIMAL, scale);
    }

    /** Whether the column is a {@link LongColumn}. */
    public boolean isLong() {
        return switch (kind) {
            case INTEGER, DOUBLE, DECIMAL, DATE, TIMESTAMP -> true;
            case WIDE_DECIMAL, NANO_TIMESTAMP, BYTES -> false;
        };
    }
}
