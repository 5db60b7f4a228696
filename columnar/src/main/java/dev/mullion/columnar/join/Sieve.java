package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Columns;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Drops rows whose keys later joins will not find, as far as that pays. The test that drops most
 * comes first, so the order of those joins hardly matters.
 */
public final class Sieve implements UnaryOperator<Block> {
    /** Copying more than this share of a block costs more than the rest would. */
    private static final double USEFUL_SHARE = 0.7;

    /** A useless test is tried again after so many blocks, since rows may be sorted by its key. */
    private static final int RESTING_BLOCKS = 15;

    private static final class Test {
        final int column;
        final KeySet keys;
        double share;
        int resting;

        Test(int column, KeySet keys) {
            this.column = column;
            this.keys = keys;
        }
    }

    private final List<Test> tests = new ArrayList<>();

    public void add(int column, KeySet keys) {
        tests.add(new Test(column, keys));
    }

    @Override
    public Block apply(Block block) {
        int[] rows = null;
        int count = block.rows();
        for (Test test : tests) {
            if (test.resting > 0) {
                test.resting--;
            } else if (count > 0) {
                rows = rows == null ? Columns.sequence(0, count) : rows;
                int kept = test.keys.narrow(block.column(test.column), rows, count);
                test.share = (double) kept / count;
                test.resting = test.share > USEFUL_SHARE ? RESTING_BLOCKS : 0;
                count = kept;
            }
        }
        tests.sort(Comparator.comparingDouble(test -> test.share));
        return rows == null || count > USEFUL_SHARE * block.rows()
                ? block
                : block.gather(rows, 0, count);
    }
}
