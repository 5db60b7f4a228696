package dev.mullion.store.definition;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.ColumnType;
import java.io.Serializable;
import java.util.Locale;

/**
 * The declared type of a column.
 *
 * @param size the most characters (CHAR, VARCHAR), bytes (VARBINARY), digits (DECIMAL) or fraction
 *     digits (DATETIME, TIME), else 0
 * @param scale the digits after a DECIMAL's point, else 0
 */
public record SqlType(Kind kind, int size, int scale) implements Serializable {
    public static final int MAX_CHAR_LENGTH = 255;
    public static final int MAX_VARCHAR_LENGTH = 65_533;
    public static final int MAX_DECIMAL_PRECISION = ColumnType.MAX_PRECISION;
    public static final int MAX_DATETIME_PRECISION = 6;

    /** Flink holds a time of day in milliseconds. */
    public static final int MAX_TIME_PRECISION = 3;

    public static final SqlType BOOLEAN = plain(Kind.BOOLEAN);
    public static final SqlType TINYINT = plain(Kind.TINYINT);
    public static final SqlType SMALLINT = plain(Kind.SMALLINT);
    public static final SqlType INT = plain(Kind.INT);
    public static final SqlType BIGINT = plain(Kind.BIGINT);
    public static final SqlType FLOAT = plain(Kind.FLOAT);
    public static final SqlType DOUBLE = plain(Kind.DOUBLE);
    public static final SqlType DATE = plain(Kind.DATE);
    public static final SqlType STRING = plain(Kind.STRING);
    public static final SqlType BLOB = plain(Kind.BLOB);
    public static final SqlType BITMAP = plain(Kind.BITMAP);
    public static final SqlType HLL = plain(Kind.HLL);

    /** The names are part of the stored format. */
    public enum Kind {
        BOOLEAN,
        TINYINT,
        SMALLINT,
        INT,
        BIGINT,
        FLOAT,
        DOUBLE,
        DECIMAL,
        DATE,
        DATETIME,
        TIME,
        CHAR,
        VARCHAR,
        STRING,
        VARBINARY,
        BLOB,
        BITMAP,
        HLL
    }

    public SqlType {
        switch (kind) {
            case DECIMAL -> {
                checkRange(kind, "precision", size, 1, MAX_DECIMAL_PRECISION);
                checkRange(kind, "scale", scale, 0, size);
            }
            case DATETIME -> checkRange(kind, "precision", size, 0, MAX_DATETIME_PRECISION);
            case TIME -> checkRange(kind, "precision", size, 0, MAX_TIME_PRECISION);
            case CHAR -> checkRange(kind, "length", size, 1, MAX_CHAR_LENGTH);
            case VARCHAR, VARBINARY -> checkRange(kind, "length", size, 1, MAX_VARCHAR_LENGTH);
            default -> {}
        }
    }

    public static SqlType decimal(int precision, int scale) {
        return new SqlType(Kind.DECIMAL, precision, scale);
    }

    public static SqlType datetime(int precision) {
        return new SqlType(Kind.DATETIME, precision, 0);
    }

    public static SqlType time(int precision) {
        return new SqlType(Kind.TIME, precision, 0);
    }

    public static SqlType character(int length) {
        return new SqlType(Kind.CHAR, length, 0);
    }

    public static SqlType varchar(int length) {
        return new SqlType(Kind.VARCHAR, length, 0);
    }

    public static SqlType varbinary(int length) {
        return new SqlType(Kind.VARBINARY, length, 0);
    }

    public boolean holdsText() {
        return kind == Kind.CHAR || kind == Kind.VARCHAR || kind == Kind.STRING;
    }

    /** Whether values are bitmaps or HLL sketches, which have no order and no text. */
    public boolean holdsSets() {
        return kind == Kind.BITMAP || kind == Kind.HLL;
    }

    public boolean approximate() {
        return kind == Kind.FLOAT || kind == Kind.DOUBLE;
    }

    public boolean holdsIntegers() {
        return kind == Kind.TINYINT
                || kind == Kind.SMALLINT
                || kind == Kind.INT
                || kind == Kind.BIGINT;
    }

    /** How a block holds the values. A TIME is milliseconds since midnight. */
    public ColumnType columnType() {
        return switch (kind) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, TIME -> ColumnType.INTEGER;
            case FLOAT, DOUBLE -> ColumnType.DOUBLE;
            case DECIMAL -> ColumnType.decimal(size, scale);
            case DATE -> ColumnType.DATE;
            case DATETIME -> ColumnType.TIMESTAMP;
            case CHAR, VARCHAR, STRING, VARBINARY, BLOB, BITMAP, HLL -> ColumnType.BYTES;
        };
    }

    /** The type as SQL, in lower case as DESC shows it: {@code decimal(6,2)}. */
    @Override
    public String toString() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        if (kind == Kind.DECIMAL) {
            return name + "(" + size + "," + scale + ")";
        }
        return size == 0 ? name : name + "(" + size + ")";
    }

    private static SqlType plain(Kind kind) {
        return new SqlType(kind, 0, 0);
    }

    private static void checkRange(Kind kind, String part, int value, int min, int max) {
        if (value < min || value > max) {
            throw new UserError(
                    "The %s of %s must be from %d to %d, not %d."
                            .formatted(part, kind, min, max, value));
        }
    }
}
