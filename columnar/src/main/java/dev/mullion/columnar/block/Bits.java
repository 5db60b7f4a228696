package dev.mullion.columnar.block;

/** Arithmetic on the bits of a long. */
public final class Bits {
    private Bits() {}

    /** The bits needed to write an unsigned value. */
    public static int needed(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }
}
