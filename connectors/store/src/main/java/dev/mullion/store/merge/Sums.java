package dev.mullion.store.merge;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.block.Dictionary;
import dev.mullion.columnar.block.Int128;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.block.LongColumnBuilder;
import dev.mullion.store.definition.IndexColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Exact partial sums of any size, so that merging two valid loads cannot fail. A sum is its value
 * plus its carry times a power of ten, and the carry is 0 whenever the value alone can hold it.
 *
 * @param carries null if all are 0
 */
record Sums(Column values, @Nullable Column carries) {
    private static final BigInteger NARROW_UNIT =
            BigInteger.TEN.pow(ColumnType.MAX_NARROW_PRECISION);
    private static final BigInteger WIDE_UNIT = BigInteger.TEN.pow(ColumnType.MAX_PRECISION);

    /**
     * A block's worth of wide values whose upper words are below this add up to under 38 digits.
     */
    private static final long SAFE_UPPER_WORD = 1L << 30;

    /** Adds up each group. */
    Sums fold(Groups groups, ColumnType type) {
        if (!hasCarry() && cannotOverflow(type)) {
            return new Sums(
                    groups.fold(
                            AggregateKind.SUM, type.isLong() ? ColumnType.INTEGER : type, values),
                    null);
        }
        @Nullable BigInteger[] totals = new BigInteger[groups.count()];
        for (int row = 0; row < values.size(); row++) {
            if (!values.isNull(row)) {
                BigInteger held = totals[groups.ofRow()[row]];
                totals[groups.ofRow()[row]] = held == null ? total(row) : held.add(total(row));
            }
        }
        return of(totals, type);
    }

    /** The sums in the type that queries see. Only here is a sum too large. */
    Column read(IndexColumn column, ColumnType type) {
        if (type.kind() == ColumnType.Kind.DECIMAL) {
            return widened();
        }
        for (int row = 0; carries != null && row < values.size(); row++) {
            if (carry(row) != 0) {
                throw new UserError(
                        "The SUM in column '%s' has reached %s, which is beyond %s. Load an amount that offsets it, or DELETE its key."
                                .formatted(
                                        column.name(),
                                        new BigDecimal(total(row), type.scale()).toPlainString(),
                                        column.readType()));
            }
        }
        return values;
    }

    boolean hasCarry() {
        return carries instanceof LongColumn column
                && Arrays.stream(column.values()).anyMatch(carry -> carry != 0);
    }

    private Column widened() {
        long[] narrow = ((LongColumn) values).values();
        byte[] data = new byte[narrow.length * Int128.BYTES];
        int[] offsets = new int[narrow.length + 1];
        for (int row = 0; row < narrow.length; row++) {
            if (carry(row) == 0) {
                Int128.write(narrow[row] >> 63, narrow[row], data, offsets[row]);
            } else {
                System.arraycopy(Int128.toBytes(total(row)), 0, data, offsets[row], Int128.BYTES);
            }
            offsets[row + 1] = offsets[row] + Int128.BYTES;
        }
        return new BytesColumn(
                new Dictionary(data, offsets), Columns.sequence(0, narrow.length), values.nulls());
    }

    private boolean cannotOverflow(ColumnType type) {
        if (values instanceof BytesColumn wide) {
            return IntStream.range(0, wide.size())
                    .filter(row -> !wide.isNull(row))
                    .mapToLong(row -> Int128.high(wide.data(), wide.start(row)))
                    .allMatch(upper -> upper < SAFE_UPPER_WORD && upper > -SAFE_UPPER_WORD);
        }
        long magnitudes = 0;
        for (long value : ((LongColumn) values).values()) {
            magnitudes |= value ^ (value >> 63);
        }
        double limit = type.kind() == ColumnType.Kind.INTEGER ? 9e18 : 9e17;
        return (magnitudes + 1.0) * values.size() < limit
                || Arrays.stream(((LongColumn) values).values())
                                .mapToDouble(value -> Math.abs((double) value))
                                .sum()
                        < limit;
    }

    private long carry(int row) {
        return carries instanceof LongColumn column ? column.values()[row] : 0;
    }

    private BigInteger total(int row) {
        BigInteger value =
                values instanceof BytesColumn wide
                        ? Int128.read(wide.data(), wide.start(row))
                        : BigInteger.valueOf(((LongColumn) values).values()[row]);
        BigInteger unit = values instanceof BytesColumn ? WIDE_UNIT : NARROW_UNIT;
        return carry(row) == 0 ? value : value.add(unit.multiply(BigInteger.valueOf(carry(row))));
    }

    private static Sums of(@Nullable BigInteger[] totals, ColumnType type) {
        ColumnBuilder values = ColumnBuilder.of(type);
        long[] carries = new long[totals.length];
        for (int group = 0; group < totals.length; group++) {
            BigInteger total = totals[group];
            if (total == null) {
                values.appendNull();
                continue;
            }
            if (type.kind() != ColumnType.Kind.INTEGER || total.bitLength() >= Long.SIZE) {
                BigInteger[] parts =
                        total.divideAndRemainder(type.isLong() ? NARROW_UNIT : WIDE_UNIT);
                carries[group] = parts[0].longValueExact();
                total = parts[1];
            }
            if (values instanceof BytesColumnBuilder wide) {
                wide.append(Int128.toBytes(total));
            } else {
                ((LongColumnBuilder) values).append(total.longValue());
            }
        }
        return new Sums(values.build(), new LongColumn(carries, null));
    }

    static Sums of(RunLayout layout, Block block, int column) {
        return new Sums(
                block.column(column),
                block.width() > layout.width() ? block.column(layout.carryPosition(column)) : null);
    }
}
