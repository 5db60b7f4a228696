package dev.mullion.columnar.window;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnBuilder;

/** An aggregate that any row can leave at what it cost to enter. A row with a NULL is left out. */
abstract class SlidingRows implements RowAggregator {
    private final ColumnBuilder results;
    private int rows;

    SlidingRows(ColumnBuilder results) {
        this.results = results;
    }

    abstract void forget();

    /** Adds a row, or with a change of -1 takes it out. */
    abstract void change(Block arguments, int row, int change);

    /** Appends the aggregate of the rows it holds, of which there are some. */
    abstract void append(ColumnBuilder target, int rowCount);

    @Override
    public final void clear() {
        rows = 0;
        forget();
    }

    @Override
    public final void add(Block arguments, int row) {
        changeUnlessNull(arguments, row, 1);
    }

    @Override
    public final void remove(Block arguments, int row) {
        changeUnlessNull(arguments, row, -1);
    }

    @Override
    public final boolean canRemove() {
        return true;
    }

    @Override
    public final boolean isOrdered() {
        return false;
    }

    @Override
    public final void emit() {
        if (rows == 0) {
            results.appendNull();
        } else {
            append(results, rows);
        }
        FrameResults.check(results);
    }

    @Override
    public final Column finish() {
        return results.build();
    }

    private void changeUnlessNull(Block arguments, int row, int change) {
        for (Column column : arguments.columns()) {
            if (column.isNull(row)) {
                return;
            }
        }
        rows += change;
        change(arguments, row, change);
    }
}
