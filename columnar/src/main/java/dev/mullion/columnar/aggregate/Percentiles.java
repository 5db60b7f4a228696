package dev.mullion.columnar.aggregate;

import static java.lang.Double.doubleToRawLongBits;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumnBuilder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongToDoubleFunction;

/**
 * The values of doubles at fraction × (n - 1) of their ascending order, interpolated linearly.
 *
 * @param asList whether the result is {@link PackedRows} of doubles, and not one double
 * @param compression about how many centroids stand for the values, or {@link #EXACT}
 */
public record Percentiles(List<Double> fractions, boolean asList, int compression)
        implements Aggregation {
    public static final int EXACT = 0;

    @Override
    public Accumulator accumulator(List<ColumnType> arguments) {
        return new Digests();
    }

    public ColumnBuilder results() {
        return ColumnBuilder.of(asList ? ColumnType.BYTES : ColumnType.DOUBLE);
    }

    /**
     * Appends to {@link #results} the result for one or more values, given the one of each rank.
     */
    public void append(ColumnBuilder results, long count, LongToDoubleFunction ranked) {
        if (results instanceof LongColumnBuilder single) {
            single.append(valueAt(fractions.get(0), count, ranked));
            return;
        }
        PackedRows list = new PackedRows();
        fractions.forEach(fraction -> list.appendLong(valueAt(fraction, count, ranked)));
        ((BytesColumnBuilder) results).append(list.toBytes());
    }

    private static long valueAt(double fraction, long count, LongToDoubleFunction ranked) {
        double position = fraction * (count - 1);
        long below = (long) position;
        double low = ranked.applyAsDouble(below);
        return doubleToRawLongBits(
                position > below
                        ? Digest.between(low, ranked.applyAsDouble(below + 1), position - below)
                        : low);
    }

    @Override
    public String toString() {
        return (asList ? "PERCENTILE_ARRAY" : "PERCENTILE")
                + (compression == EXACT ? "" : "_APPROX_" + compression)
                + fractions;
    }

    private final class Digests extends ObjectSlots<Digest> {
        @Override
        Digest empty() {
            return new Digest(compression);
        }

        @Override
        void addRow(Digest state, Block arguments, int row) {
            state.add(LongSlots.doubleOf(arguments.column(0), row));
        }

        @Override
        void mergeState(Digest state, Digest other) {
            state.addAll(other);
        }

        @Override
        byte[] saveState(Digest state) {
            return state.toBytes();
        }

        @Override
        void restoreState(Digest state, byte[] data, int start, int length) {
            state.restore(ByteBuffer.wrap(data, start, length).asDoubleBuffer());
        }

        @Override
        long sizeOf(Digest state) {
            return state.byteSize();
        }

        @Override
        public Column finish() {
            ColumnBuilder results = results();
            return column(results, state -> append(results, state.count(), state.ranked()));
        }
    }
}
