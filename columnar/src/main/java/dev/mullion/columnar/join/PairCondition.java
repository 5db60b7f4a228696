package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Block;

/** What two rows with equal keys must also satisfy to match. */
public interface PairCondition {
    void pointTo(Block left, Block right);

    boolean holds(int leftRow, int rightRow);
}
