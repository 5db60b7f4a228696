package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.Block;

/** Takes a window's output. */
public interface Changes {

    void insert(Block rows);

    /** Each row of {@code before} is replaced by the same row of {@code after}. */
    void update(Block before, Block after);

    void delete(Block rows);

    /** Rows that were left out because they came after the watermark had passed their time. */
    void late(int rows, long firstTime, long closed);

    /** Retractions that were left out because their partition held no such row. */
    void unmatched(int rows);
}
