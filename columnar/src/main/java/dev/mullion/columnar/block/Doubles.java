package dev.mullion.columnar.block;

/** SQL's view of doubles: the two zeros are equal, and all NaNs are equal and greatest. */
public final class Doubles {
    private Doubles() {}

    /** A long that compares, and is equal, as the double with these bits does in SQL. */
    public static long toOrdered(long bits) {
        return flipNegative(Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0));
    }

    public static long fromOrdered(long ordered) {
        return flipNegative(ordered);
    }

    /** The values of a {@link LongColumn} as longs that compare as the values do. */
    public static long[] ordered(LongColumn column, ColumnType type) {
        long[] values = column.values();
        if (type.kind() != ColumnType.Kind.DOUBLE) {
            return values;
        }
        long[] ordered = new long[values.length];
        for (int row = 0; row < values.length; row++) {
            ordered[row] = toOrdered(values[row]);
        }
        return ordered;
    }

    private static long flipNegative(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }
}
