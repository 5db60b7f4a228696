package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Int128;
import dev.mullion.columnar.block.LongColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * SUM and AVG of integers and decimals. A slot is the count and a 128-bit sum, so a partial sum may
 * pass the limit of the result's type; only a result beyond it is an error.
 */
final class ExactSum extends LongSlots {
    private static final int WIDTH = 3;
    private static final int LOW = 1;
    private static final int HIGH = 2;

    private final AggregateKind kind;
    private final ColumnType input;

    ExactSum(AggregateKind kind, ColumnType input) {
        super(WIDTH);
        this.kind = kind;
        this.input = input;
    }

    @Override
    public void load(Column column, int from, int to) {
        if (column instanceof BytesColumn wide) {
            loadWide(wide, from, to);
            return;
        }
        resize(to - from);
        long[] values = ((LongColumn) column).values();
        boolean[] nulls = column.nulls();
        for (int row = from; row < to; row++) {
            int at = (row - from) * WIDTH;
            long count = countOf(nulls, row);
            long value = values[row] & -count;
            state[at] = count;
            state[at + LOW] = value;
            state[at + HIGH] = value >> 63;
        }
    }

    private void loadWide(BytesColumn column, int from, int to) {
        reset(to - from);
        for (int row = from; row < to; row++) {
            if (!column.isNull(row)) {
                int at = (row - from) * WIDTH;
                state[at] = 1;
                state[at + LOW] = Int128.low(column.data(), column.start(row));
                state[at + HIGH] = Int128.high(column.data(), column.start(row));
            }
        }
    }

    @Override
    public void merge(int[] targets, Accumulator source, int[] sources, int count) {
        long[] into = state;
        long[] other = ((ExactSum) source).state;
        long overflow = 0;
        for (int i = 0; i < count; i++) {
            int to = targets[i] * WIDTH;
            int from = sources[i] * WIDTH;
            long left = into[to + LOW];
            long right = other[from + LOW];
            long low = left + right;
            long carry = ((left & right) | ((left | right) & ~low)) >>> 63;
            long high = into[to + HIGH] + other[from + HIGH] + carry;
            overflow |= (into[to + HIGH] ^ high) & (other[from + HIGH] ^ high);
            into[to] += other[from];
            into[to + LOW] = low;
            into[to + HIGH] = high;
        }
        if (overflow < 0) {
            throw tooManyDigits();
        }
    }

    @Override
    public Column finish() {
        if (input.kind() != ColumnType.Kind.INTEGER) {
            return decimals();
        }
        long[] values = kind == AggregateKind.SUM ? integerSums() : integerAverages();
        return new LongColumn(values, slotsWithFewerThan(1));
    }

    private long[] integerSums() {
        long[] sums = new long[slots];
        for (int slot = 0; slot < sums.length; slot++) {
            if (!fitsLong(slot)) {
                throw new UserError(
                        "SUM reached "
                                + sum(slot)
                                + ", which is beyond BIGINT. Cast its argument to DECIMAL(38,0) or DOUBLE.");
            }
            sums[slot] = state[slot * WIDTH + LOW];
        }
        return sums;
    }

    private long[] integerAverages() {
        long[] averages = new long[slots];
        for (int slot = 0; slot < averages.length; slot++) {
            double sum =
                    fitsLong(slot) ? (double) state[slot * WIDTH + LOW] : sum(slot).doubleValue();
            averages[slot] = Double.doubleToRawLongBits(sum / state[slot * WIDTH]);
        }
        return averages;
    }

    private Column decimals() {
        BytesColumnBuilder results = new BytesColumnBuilder();
        int scale =
                Math.max(
                        input.scale(),
                        kind == AggregateKind.AVG ? AggregateKind.MIN_AVERAGE_SCALE : 0);
        for (int slot = 0; slot < slots; slot++) {
            long count = state[slot * WIDTH];
            if (count == 0) {
                results.appendNull();
                continue;
            }
            BigDecimal result =
                    Int128.toDecimal(
                            state[slot * WIDTH + HIGH], state[slot * WIDTH + LOW], input.scale());
            if (kind == AggregateKind.AVG) {
                result = result.divide(BigDecimal.valueOf(count), scale, RoundingMode.HALF_UP);
            }
            if (result.precision() > ColumnType.MAX_PRECISION) {
                throw tooManyDigits();
            }
            results.append(result);
        }
        return results.build();
    }

    private boolean fitsLong(int slot) {
        return Int128.fitsLong(state[slot * WIDTH + HIGH], state[slot * WIDTH + LOW]);
    }

    private BigInteger sum(int slot) {
        return Int128.toBigInteger(state[slot * WIDTH + HIGH], state[slot * WIDTH + LOW]);
    }

    private UserError tooManyDigits() {
        return new UserError(
                kind + " needs more than the 38 digits of DECIMAL. Cast its argument to DOUBLE.");
    }
}
