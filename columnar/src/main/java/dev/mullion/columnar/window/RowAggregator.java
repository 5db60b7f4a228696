package dev.mullion.columnar.window;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import java.io.Serializable;

/** An aggregate, such as a user's, that takes its rows one at a time. */
public interface RowAggregator {
    /** Makes the aggregator on the worker that will run it. */
    interface Factory extends Serializable {
        RowAggregator create();
    }

    void clear();

    void add(Block arguments, int row);

    /** Whether {@link #remove} works. If not, the frame is added again whenever it shrinks. */
    boolean canRemove();

    /** Whether it must get the frame's rows in order, and can give up only the oldest. */
    default boolean isOrdered() {
        return true;
    }

    /** Takes out a row that was added. */
    void remove(Block arguments, int row);

    /** Notes the aggregate of the rows it now holds. */
    void emit();

    /** The values noted since the last call. */
    Column finish();
}
