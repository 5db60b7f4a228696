package dev.mullion.columnar.block;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;

/** A 128-bit integer as big-endian bytes with the sign flipped, so that bytes sort as numbers. */
public final class Int128 {
    public static final int BYTES = 16;

    private static final VarHandle WORD =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private Int128() {}

    public static long high(byte[] data, int offset) {
        return (long) WORD.get(data, offset) ^ Long.MIN_VALUE;
    }

    public static long low(byte[] data, int offset) {
        return (long) WORD.get(data, offset + Long.BYTES);
    }

    public static void write(long high, long low, byte[] data, int offset) {
        WORD.set(data, offset, high ^ Long.MIN_VALUE);
        WORD.set(data, offset + Long.BYTES, low);
    }

    public static byte[] toBytes(BigInteger value) {
        byte[] data = new byte[BYTES];
        write(value.shiftRight(Long.SIZE).longValue(), value.longValue(), data, 0);
        return data;
    }

    public static BigInteger read(byte[] data, int offset) {
        return toBigInteger(high(data, offset), low(data, offset));
    }

    public static BigInteger toBigInteger(long high, long low) {
        if (fitsLong(high, low)) {
            return BigInteger.valueOf(low);
        }
        byte[] twosComplement = new byte[BYTES];
        WORD.set(twosComplement, 0, high);
        WORD.set(twosComplement, Long.BYTES, low);
        return new BigInteger(twosComplement);
    }

    /** The decimal with this unscaled value. Small ones take no detour through a BigInteger. */
    public static BigDecimal toDecimal(long high, long low, int scale) {
        return fitsLong(high, low)
                ? BigDecimal.valueOf(low, scale)
                : new BigDecimal(toBigInteger(high, low), scale);
    }

    /** Writes a decimal's unscaled value. */
    static void write(BigDecimal value, byte[] data, int offset) {
        if (value.precision() <= ColumnType.MAX_NARROW_PRECISION) {
            long unscaled = value.scaleByPowerOfTen(value.scale()).longValue();
            write(unscaled >> 63, unscaled, data, offset);
        } else {
            System.arraycopy(toBytes(value.unscaledValue()), 0, data, offset, BYTES);
        }
    }

    public static boolean fitsLong(long high, long low) {
        return high == low >> 63;
    }
}
