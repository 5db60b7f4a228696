package dev.mullion.columnar.window;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;

/** Evaluates one call, a chunk at a time. It may keep scratch space, so it has one thread. */
interface WindowKernel {
    /** One value for each row of the chunk in view. */
    Column evaluate(ChunkView view);

    /** What the kernel needs to know of a chunk that lies wholly inside another chunk's frames. */
    default Block summarise(Chunk chunk) {
        return new Block(0);
    }
}
