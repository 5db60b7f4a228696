package dev.mullion.columnar.window;

import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Doubles;
import dev.mullion.columnar.block.Int128;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.sort.SortKey;
import dev.mullion.columnar.window.FrameSpans.Side;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDate;

/**
 * Each row's key moved by a RANGE offset. Keys are complemented when they descend, and an end bound
 * is one past its target, so that "before the bound" always means "less than the limit".
 */
interface RangeTargets {
    /** More months than lie between any two dates, yet few enough for date arithmetic. */
    long MAX_MONTHS = 12L * 100_000;

    Probe against(Column keys);

    /** Compares the keys of some column with the targets. */
    interface Probe {
        boolean isBefore(int keyRow, int targetRow);
    }

    static RangeTargets of(Column keys, SortKey key, Frame.Bound bound, Side side) {
        if (keys instanceof LongColumn longs) {
            try {
                return narrow(limits(longs, key, bound, side), key);
            } catch (ArithmeticException overflow) {
                return wide(keys, key, bound, side);
            }
        }
        return wide(keys, key, bound, side);
    }

    private static long[] limits(LongColumn keys, SortKey key, Frame.Bound bound, Side side) {
        long[] values = keys.values();
        long[] limits = new long[values.length];
        long flip = key.descending() ? -1 : 0;
        int past = side == Side.END ? 1 : 0;
        if (key.type().kind() == ColumnType.Kind.DOUBLE) {
            double offset = bound.offset().doubleValue() * (key.descending() ? -1 : 1);
            for (int row = 0; row < values.length; row++) {
                double target = Double.longBitsToDouble(values[row]) + offset;
                limits[row] = (Doubles.toOrdered(Double.doubleToRawLongBits(target)) ^ flip) + past;
            }
        } else if (bound.kind() == Frame.Bound.Kind.MONTHS) {
            long perDay = unitsPerDay(key.type());
            for (int row = 0; row < values.length; row++) {
                long days =
                        keys.isNull(row)
                                ? 0
                                : daysAway(Math.floorDiv(values[row], perDay), key, bound);
                long target = values[row] + days * perDay;
                limits[row] = (target ^ flip) + past;
            }
        } else {
            long step = step(key.type(), bound, side).longValueExact();
            for (int row = 0; row < values.length; row++) {
                limits[row] = Math.addExact(values[row] ^ flip, step);
            }
        }
        return limits;
    }

    private static RangeTargets narrow(long[] limits, SortKey key) {
        long flip = key.descending() ? -1 : 0;
        boolean nullsFirst = key.nullsFirst();
        return keys -> {
            long[] values = Doubles.ordered((LongColumn) keys, key.type());
            boolean[] nulls = keys.nulls();
            return (keyRow, targetRow) ->
                    (nulls != null && nulls[keyRow])
                            ? nullsFirst
                            : (values[keyRow] ^ flip) < limits[targetRow];
        };
    }

    /** The same with big integers, for 128-bit keys and for targets beyond 64 bits. */
    private static RangeTargets wide(Column own, SortKey key, Frame.Bound bound, Side side) {
        BigInteger[] limits = new BigInteger[own.size()];
        BigInteger step = step(key.type(), bound, side);
        BigInteger perDay = BigInteger.valueOf(unitsPerDay(key.type()));
        for (int row = 0; row < limits.length; row++) {
            BigInteger value = own.isNull(row) ? BigInteger.ZERO : valueAt(own, row);
            if (bound.kind() == Frame.Bound.Kind.MONTHS) {
                long day = value.subtract(value.mod(perDay)).divide(perDay).longValueExact();
                BigInteger target =
                        value.add(perDay.multiply(BigInteger.valueOf(daysAway(day, key, bound))));
                limits[row] =
                        flipped(target, key)
                                .add(side == Side.END ? BigInteger.ONE : BigInteger.ZERO);
            } else {
                limits[row] = flipped(value, key).add(step);
            }
        }
        return keys ->
                (keyRow, targetRow) ->
                        keys.isNull(keyRow)
                                ? key.nullsFirst()
                                : flipped(valueAt(keys, keyRow), key).compareTo(limits[targetRow])
                                        < 0;
    }

    /** The distance from an exact key to its limit. The offset may be finer than the keys. */
    private static BigInteger step(ColumnType type, Frame.Bound bound, Side side) {
        RoundingMode inwards = side == Side.START ? RoundingMode.CEILING : RoundingMode.FLOOR;
        BigInteger step = bound.offset().setScale(type.scale(), inwards).unscaledValue();
        return side == Side.END ? step.add(BigInteger.ONE) : step;
    }

    private static long daysAway(long day, SortKey key, Frame.Bound bound) {
        long months = Math.max(-MAX_MONTHS, Math.min(MAX_MONTHS, bound.steps()));
        return LocalDate.ofEpochDay(day)
                        .plusMonths(key.descending() ? -months : months)
                        .toEpochDay()
                - day;
    }

    private static long unitsPerDay(ColumnType type) {
        return switch (type.kind()) {
            case TIMESTAMP -> 86_400_000_000L;
            case NANO_TIMESTAMP -> 86_400_000_000_000L;
            default -> 1;
        };
    }

    private static BigInteger valueAt(Column keys, int row) {
        return keys instanceof BytesColumn bytes
                ? Int128.read(bytes.data(), bytes.start(row))
                : BigInteger.valueOf(((LongColumn) keys).values()[row]);
    }

    private static BigInteger flipped(BigInteger value, SortKey key) {
        return key.descending() ? value.not() : value;
    }
}
