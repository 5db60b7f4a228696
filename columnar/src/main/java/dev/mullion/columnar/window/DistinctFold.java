package dev.mullion.columnar.window;

import dev.mullion.columnar.aggregate.Accumulator;
import dev.mullion.columnar.aggregate.Merges;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Columns;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Any accumulator over the distinct values of a frame, with no subtraction. Each stay of a value in
 * the frame covers a run of results. The value is merged into the O(log n) nodes of a segment tree
 * that cover the run, and each result is then the merge of the nodes above it.
 */
final class DistinctFold implements DistinctRows.Values {
    private static final int STILL_THERE = Integer.MAX_VALUE;
    private static final int MERGES_AT_ONCE = 1 << 16;

    private final int column;
    private final ColumnBuilder stayValues;
    private final Accumulator values;
    private final Accumulator tree;
    private final Merges merges = new Merges();
    private int[] stayOfId = new int[64];
    private int[] idOfStay = new int[64];
    private int[] firstResult = new int[64];
    private int[] endResult = new int[64];

    /** Stays before this one have all ended. */
    private int firstOpenStay;

    private int results;

    DistinctFold(int column, ColumnType type, Supplier<Accumulator> accumulators) {
        this.column = column;
        stayValues = ColumnBuilder.of(type);
        values = accumulators.get();
        tree = accumulators.get();
    }

    @Override
    public void enter(int id, Chunk chunk, int row) {
        beginStay(id, chunk.column(column), row);
    }

    @Override
    public void leave(int id, Chunk chunk, int row) {
        endResult[stayOfId[id]] = results;
    }

    @Override
    public void clear() {
        for (; firstOpenStay < stayValues.size(); firstOpenStay++) {
            endResult[firstOpenStay] = Math.min(endResult[firstOpenStay], results);
        }
    }

    @Override
    public void emit() {
        results++;
    }

    @Override
    public Column finish() {
        Column stays = stayValues.build();
        values.load(new Block(stays.size(), stays), 0, stays.size());
        tree.reset(2 * results);
        for (int stay = 0; stay < stays.size(); stay++) {
            cover(stay, firstResult[stay], Math.min(endResult[stay], results));
        }
        merges.apply(tree, values);
        for (int node = 2; node < 2 * results; node++) {
            merges.add(node, node / 2);
        }
        merges.apply(tree, tree);
        values.reset(results);
        values.merge(
                Columns.sequence(0, results),
                tree,
                Columns.sequence(results, 2 * results),
                results);

        results = 0;
        firstOpenStay = 0;
        for (int stay = 0; stay < stays.size(); stay++) {
            if (endResult[stay] == STILL_THERE) {
                beginStay(idOfStay[stay], stays, stay);
            }
        }
        return values.finish();
    }

    private void beginStay(int id, Column source, int row) {
        int stay = stayValues.size();
        if (stay == idOfStay.length) {
            idOfStay = Arrays.copyOf(idOfStay, stay * 2);
            firstResult = Arrays.copyOf(firstResult, stay * 2);
            endResult = Arrays.copyOf(endResult, stay * 2);
        }
        if (id >= stayOfId.length) {
            stayOfId = Arrays.copyOf(stayOfId, id * 2);
        }
        stayValues.appendFrom(source, row);
        stayOfId[id] = stay;
        idOfStay[stay] = id;
        firstResult[stay] = results;
        endResult[stay] = STILL_THERE;
    }

    /** Result r is leaf {@code results + r}, and node n has the children 2n and 2n + 1. */
    private void cover(int stay, int from, int to) {
        for (int left = results + from, right = results + to;
                left < right;
                left >>= 1, right >>= 1) {
            if ((left & 1) == 1) {
                merges.add(left++, stay);
            }
            if ((right & 1) == 1) {
                merges.add(--right, stay);
            }
        }
        if (merges.size() > MERGES_AT_ONCE) {
            merges.apply(tree, values);
        }
    }
}
