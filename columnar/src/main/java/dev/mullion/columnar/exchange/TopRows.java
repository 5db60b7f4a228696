package dev.mullion.columnar.exchange;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.hash.KeyTable;
import dev.mullion.columnar.sort.RowOrder;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/**
 * Drops rows, before the shuffle, that cannot be among the first N of their partition. It remembers
 * each partition's N best sort prefixes, and drops a row only if all of them are strictly better.
 * So it may keep too many, and the exact filter stays in the plan.
 */
public final class TopRows implements UnaryOperator<Block> {
    /** Above this, keeping the best prefixes in order costs more than pruning saves. */
    public static final int MAX_ROWS = 1024;

    /**
     * How many rows each partition needs.
     *
     * @param dense whether peers count once, as for DENSE_RANK
     */
    public record Limit(int rows, boolean dense) implements Serializable {}

    private final Limit limit;
    private final long maxBytes;
    private final RowOrder order;
    private final KeyTable partitions;

    /** Each partition's best prefixes, ascending, padded with the worst possible. */
    private long[] best = {};

    public TopRows(Layout layout, Limit limit) {
        this.limit = limit;
        maxBytes = layout.maxWeight() / 4;
        order = new RowOrder(layout.plan().order());
        partitions = new KeyTable(layout.plan().partition());
    }

    @Override
    public Block apply(Block batch) {
        if (bytesNeeded() > maxBytes) {
            return batch;
        }
        int[] ids = partitions.idsOf(batch);
        if (bytesNeeded() > maxBytes) {
            return batch;
        }
        int rows = limit.rows();
        if (best.length < partitions.size() * rows) {
            int filled = best.length;
            best = Arrays.copyOf(best, (partitions.size() + partitions.size() / 2) * rows);
            Arrays.fill(best, filled, best.length, Long.MAX_VALUE);
        }
        long[] prefixes = order.prefixes(batch);
        // Input often arrives in order. Starting from its better end then finds the best at once.
        int last = ids.length - 1;
        boolean backwards = prefixes[last] < prefixes[0];
        for (int i = 0; i <= last; i++) {
            int row = backwards ? last - i : i;
            if (prefixes[row] < best[(ids[row] + 1) * rows - 1]) {
                offer(ids[row] * rows, prefixes[row]);
            }
        }
        int[] kept = new int[ids.length];
        int count = 0;
        for (int row = 0; row <= last; row++) {
            kept[count] = row;
            count += prefixes[row] <= best[(ids[row] + 1) * rows - 1] ? 1 : 0;
        }
        return batch.gather(kept, 0, count);
    }

    private long bytesNeeded() {
        return partitions.byteSize() + (long) Long.BYTES * partitions.size() * limit.rows();
    }

    private void offer(int first, long prefix) {
        int end = first + limit.rows();
        int found = Arrays.binarySearch(best, first, end, prefix);
        if (found < 0 || !limit.dense()) {
            int at = found < 0 ? -found - 1 : found;
            System.arraycopy(best, at, best, at + 1, end - at - 1);
            best[at] = prefix;
        }
    }
}
