package dev.mullion.store.scan;

import dev.mullion.columnar.block.Block;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads splits one after another, with only one of them open. */
public final class Chain implements BlockReader {
    private final Iterator<? extends Split> splits;
    private @Nullable BlockReader reader;

    public Chain(List<? extends Split> splits) {
        this.splits = splits.iterator();
    }

    @Override
    public @Nullable Block next() throws IOException {
        while (reader != null || splits.hasNext()) {
            if (reader == null) {
                reader = splits.next().open();
            }
            Block block = reader.next();
            if (block != null) {
                return block;
            }
            close();
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
