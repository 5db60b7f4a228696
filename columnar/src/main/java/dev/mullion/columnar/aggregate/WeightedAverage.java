package dev.mullion.columnar.aggregate;

import static java.lang.Double.doubleToRawLongBits;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumnBuilder;

/** A slot is the sum of the weights and the sum of the weighted values. No weight gives NULL. */
final class WeightedAverage extends LongSlots {
    private static final int WIDTH = 2;

    WeightedAverage() {
        super(WIDTH);
    }

    @Override
    public void add(int[] targets, Block arguments) {
        boolean[] nulls = NullRows.of(arguments);
        for (int row = 0; row < arguments.rows(); row++) {
            if (countOf(nulls, row) > 0) {
                double weight = doubleOf(arguments.column(1), row);
                addDouble(targets[row] * WIDTH, weight);
                addDouble(targets[row] * WIDTH + 1, weight * doubleOf(arguments.column(0), row));
            }
        }
    }

    @Override
    public void merge(int[] targets, Accumulator source, int[] sources, int count) {
        WeightedAverage other = (WeightedAverage) source;
        for (int i = 0; i < count; i++) {
            addDouble(targets[i] * WIDTH, other.doubleAt(sources[i] * WIDTH));
            addDouble(targets[i] * WIDTH + 1, other.doubleAt(sources[i] * WIDTH + 1));
        }
    }

    @Override
    public Column finish() {
        LongColumnBuilder results = new LongColumnBuilder();
        for (int at = 0; at < slots * WIDTH; at += WIDTH) {
            if (doubleAt(at) == 0) {
                results.appendNull();
            } else {
                results.append(doubleToRawLongBits(doubleAt(at + 1) / doubleAt(at)));
            }
        }
        return results.build();
    }
}
