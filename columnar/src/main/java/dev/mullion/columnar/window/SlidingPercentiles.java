package dev.mullion.columnar.window;

import static java.lang.Double.longBitsToDouble;

import dev.mullion.columnar.aggregate.Percentiles;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.block.Doubles;
import dev.mullion.columnar.block.LongColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Exact percentiles of a moving frame, whose values are kept in order in short arrays. */
final class SlidingPercentiles extends SlidingRows {
    private static final int MAX_LEAF = 1024;

    private final Percentiles percentiles;
    private final List<Leaf> leaves = new ArrayList<>();

    /** The leaf last asked for and the values before it. The next rank is seldom far from it. */
    private int finger;

    private long beforeFinger;

    private static final class Leaf {
        long[] values;
        int size;

        Leaf(long[] values, int size) {
            this.values = values;
            this.size = size;
        }
    }

    SlidingPercentiles(Percentiles percentiles) {
        super(percentiles.results());
        this.percentiles = percentiles;
    }

    @Override
    void forget() {
        leaves.clear();
        leaves.add(new Leaf(new long[8], 0));
        finger = 0;
        beforeFinger = 0;
    }

    @Override
    void change(Block arguments, int row, int change) {
        long value = Doubles.toOrdered(((LongColumn) arguments.column(0)).values()[row]);
        int index = firstLeafReaching(value);
        Leaf leaf = leaves.get(index);
        int found = Arrays.binarySearch(leaf.values, 0, leaf.size, value);
        beforeFinger += index < finger ? change : 0;
        if (change > 0) {
            insert(index, found < 0 ? -1 - found : found, value);
            return;
        }
        System.arraycopy(leaf.values, found + 1, leaf.values, found, --leaf.size - found);
        if (leaf.size == 0 && leaves.size() > 1) {
            leaves.remove(index);
            finger = 0;
            beforeFinger = 0;
        }
    }

    private void insert(int index, int at, long value) {
        Leaf leaf = leaves.get(index);
        if (leaf.size == leaf.values.length) {
            leaf.values = Arrays.copyOf(leaf.values, 2 * leaf.size);
        }
        System.arraycopy(leaf.values, at, leaf.values, at + 1, leaf.size++ - at);
        leaf.values[at] = value;
        if (leaf.size == MAX_LEAF) {
            leaf.size = MAX_LEAF / 2;
            leaves.add(
                    index + 1,
                    new Leaf(Arrays.copyOfRange(leaf.values, leaf.size, MAX_LEAF), leaf.size));
            finger += index < finger ? 1 : 0;
        }
    }

    /** The first leaf whose greatest value is at least this one, or else the last leaf. */
    private int firstLeafReaching(long value) {
        int low = 0;
        for (int high = leaves.size() - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            Leaf leaf = leaves.get(middle);
            if (leaf.values[leaf.size - 1] < value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    void append(ColumnBuilder target, int rows) {
        percentiles.append(target, rows, this::ranked);
    }

    private double ranked(long rank) {
        while (rank < beforeFinger) {
            beforeFinger -= leaves.get(--finger).size;
        }
        while (rank >= beforeFinger + leaves.get(finger).size) {
            beforeFinger += leaves.get(finger++).size;
        }
        return longBitsToDouble(
                Doubles.fromOrdered(leaves.get(finger).values[(int) (rank - beforeFinger)]));
    }
}
