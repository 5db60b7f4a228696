package dev.mullion.store.change;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.scan.BlockReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Rows that enter or leave a table, each with its kind of change. */
public record ChangeBlock(Block rows, Kind[] kinds) {
    static final ChangeBlock NONE = new ChangeBlock(new Block(0), new Kind[0]);

    /** What became of a row. An update is its row before, and then its row after. */
    public enum Kind {
        INSERT,
        BEFORE,
        AFTER,
        DELETE;

        boolean takesBack() {
            return this == BEFORE || this == DELETE;
        }
    }

    /** Reads changes in an order that is the same each time. */
    public interface Reader extends Closeable {
        /** Some more changes, which may be none, or null at the end. */
        @Nullable ChangeBlock next() throws IOException;
    }

    static ChangeBlock all(Kind kind, Block rows) {
        Kind[] kinds = new Kind[rows.rows()];
        Arrays.fill(kinds, kind);
        return new ChangeBlock(rows, kinds);
    }

    static Reader all(Kind kind, BlockReader rows) {
        return new Reader() {
            @Override
            public @Nullable ChangeBlock next() throws IOException {
                Block block = rows.next();
                return block == null ? null : all(kind, block);
            }

            @Override
            public void close() throws IOException {
                rows.close();
            }
        };
    }
}
