package dev.mullion.store.scan;

import dev.mullion.columnar.block.Block;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads one split, block by block. */
public interface BlockReader extends Closeable {
    /** The most rows in a block, chosen so that a few columns of it fit a core's cache. */
    int BLOCK_ROWS = 8192;

    /** The next block, or null at the end. */
    @Nullable Block next() throws IOException;

    @Override
    default void close() throws IOException {}

    /** Reads the changed blocks, without those that are left with no rows. */
    default BlockReader map(UnaryOperator<Block> change) {
        BlockReader source = this;
        return new BlockReader() {
            @Override
            public @Nullable Block next() throws IOException {
                for (Block block = source.next(); block != null; block = source.next()) {
                    Block rows = change.apply(block);
                    if (rows.rows() > 0) {
                        return rows;
                    }
                }
                return null;
            }

            @Override
            public void close() throws IOException {
                source.close();
            }
        };
    }
}
