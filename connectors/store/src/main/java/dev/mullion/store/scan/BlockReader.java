package dev.mullion.store.scan;

import dev.mullion.columnar.block.Block;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one split, block by block. */
public interface BlockReader extends Closeable {
    /** The most rows in a block, chosen so that a few columns of it fit a core's cache. */
    int BLOCK_ROWS = 8192;

    /** The next block, or null at the end. */
    @Nullable Block next() throws IOException;

    @Override
    default void close() throws IOException {}
}
