package dev.mullion.store.scan;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.activity.Count;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts a split's rows as they are read. Those that the scan filters out or merges count at the
 * split's end, so that a finished scan has reached its estimate.
 */
public final class CountedReader implements BlockReader {
    private final BlockReader source;
    private long uncounted;

    public CountedReader(Split split) throws IOException {
        source = split.open();
        uncounted = split.rows();
    }

    /** Adds splits that are going to be read to the estimate. */
    public static void expect(List<Split> splits) {
        Count.SCAN_PLANNED_ROWS.add(splits.stream().mapToLong(Split::rows).sum());
    }

    @Override
    public @Nullable Block next() throws IOException {
        Block block = source.next();
        long rows = block == null ? uncounted : Math.min(block.rows(), uncounted);
        uncounted -= rows;
        Count.SCAN_ROWS.add(rows);
        return block;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
