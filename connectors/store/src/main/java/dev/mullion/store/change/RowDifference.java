package dev.mullion.store.change;

import dev.mullion.columnar.aggregate.PackedRows;
import dev.mullion.columnar.block.Block;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Blocks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Compares rows that have no key: deletes those that only the earlier side has, and then inserts
 * those that only the later has. Past a limit of memory, a row of both is deleted and inserted
 * again.
 */
final class RowDifference implements ChangeBlock.Reader {
    private static final long MAX_HELD_BYTES = 32 << 20;
    private static final int ENTRY_BYTES = 120;

    private final Supplier<BlockReader> after;
    private final BlockReader deleted;
    private final BlockReader inserted;

    /**
     * For the first rows of the later side, how many copies of each the earlier has yet to match.
     */
    private final Map<ByteBuffer, Integer> unmatched = new HashMap<>();

    private final Map<ByteBuffer, Integer> matched = new HashMap<>();
    private boolean started;
    private boolean deleting = true;

    RowDifference(BlockReader before, Supplier<BlockReader> after) {
        this.after = after;
        deleted = before.map(block -> Blocks.filter(block, row -> !match(packed(block, row))));
        inserted =
                after.get()
                        .map(
                                block ->
                                        Blocks.filter(
                                                block,
                                                row -> !takeOne(matched, packed(block, row))));
    }

    @Override
    public @Nullable ChangeBlock next() throws IOException {
        if (!started) {
            started = true;
            holdLaterRows();
        }
        Block gone = deleting ? deleted.next() : null;
        if (gone != null) {
            return ChangeBlock.all(ChangeBlock.Kind.DELETE, gone);
        }
        deleting = false;
        Block added = inserted.next();
        return added == null ? null : ChangeBlock.all(ChangeBlock.Kind.INSERT, added);
    }

    private void holdLaterRows() throws IOException {
        long bytes = 0;
        try (BlockReader rows = after.get()) {
            for (Block block = rows.next();
                    block != null && bytes < MAX_HELD_BYTES;
                    block = rows.next()) {
                for (int row = 0; row < block.rows(); row++) {
                    ByteBuffer values = packed(block, row);
                    bytes += addOne(unmatched, values) == 1 ? ENTRY_BYTES + values.remaining() : 0;
                }
            }
        }
    }

    private boolean match(ByteBuffer row) {
        boolean found = takeOne(unmatched, row);
        if (found) {
            var unused = addOne(matched, row);
        }
        return found;
    }

    private static int addOne(Map<ByteBuffer, Integer> counts, ByteBuffer row) {
        return counts.merge(row, 1, Integer::sum);
    }

    private static boolean takeOne(Map<ByteBuffer, Integer> counts, ByteBuffer row) {
        boolean found = counts.containsKey(row);
        counts.computeIfPresent(row, (values, count) -> count == 1 ? null : count - 1);
        return found;
    }

    private static ByteBuffer packed(Block block, int row) {
        return ByteBuffer.wrap(PackedRows.pack(block.slice(row, row + 1)));
    }

    @Override
    public void close() throws IOException {
        try (deleted) {
            inserted.close();
        }
    }
}
