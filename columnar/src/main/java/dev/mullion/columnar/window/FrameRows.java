package dev.mullion.columnar.window;

import dev.mullion.columnar.block.Column;

/** An aggregate that is told of each row as it enters and leaves the frame. */
interface FrameRows {
    /** Prepares for a chunk's results. Returns false if it had to forget the frame's rows. */
    boolean begin();

    void clear();

    void add(Chunk chunk, int row);

    /** Whether rows may be removed, oldest first. If not, the frame is rebuilt when it shrinks. */
    boolean canRemove();

    /** Whether the result depends on the order in which rows are added. */
    boolean isOrdered();

    void remove(Chunk chunk, int row);

    /** Notes the aggregate of the rows now in the frame. */
    void emit();

    /** The values noted since {@link #begin}. */
    Column finish();
}
