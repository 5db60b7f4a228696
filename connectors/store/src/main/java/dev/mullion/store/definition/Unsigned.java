package dev.mullion.store.definition;

import java.math.BigInteger;

/**
 * The MySQL type of a column that was declared UNSIGNED. An integer is stored in the next wider
 * type. The names are part of the stored format.
 */
public enum Unsigned {
    TINYINT(8),
    SMALLINT(16),
    MEDIUMINT(24),
    INT(32),
    BIGINT(64),
    /** A DECIMAL, FLOAT or DOUBLE, which keeps its type and only loses its negative values. */
    FRACTION(Integer.MAX_VALUE);

    private final int bits;

    Unsigned(int bits) {
        this.bits = bits;
    }

    /** Whether an integer, or the digits of a decimal, are in range. */
    public boolean allows(BigInteger value) {
        return value.signum() >= 0 && value.bitLength() <= bits;
    }
}
