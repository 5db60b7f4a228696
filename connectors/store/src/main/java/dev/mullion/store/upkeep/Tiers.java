package dev.mullion.store.upkeep;

import dev.mullion.store.table.DataFile;
import java.util.List;

/**
 * Chooses adjacent runs of one bucket to merge. Unless they are tiny, a merge makes even its
 * largest run half as large again, so a row is rewritten a logarithmic number of times, and the
 * runs that stay apart differ enough in size to be few.
 */
final class Tiers {
    static final int MAX_RUNS = 32;

    /** Below this size a run costs about as much to open as to read. */
    private static final long TINY = 64 << 10;

    /** Runs that need no merging by key gain little from growing past this size. */
    private static final long LARGE = 2 << 20;

    /** Up to here a filter on the sort key still skips more of them. */
    private static final long VERY_LARGE = 64 << 20;

    private static final int BATCH = 4;
    private static final long BYTES_PER_ROW = 4;
    private static final long BYTES_PER_FILE = 8 << 10;

    private Tiers() {}

    /** The work of rewriting runs, in bytes. Rows count too, since some pack into next to none. */
    static long cost(List<DataFile> runs) {
        return runs.stream().mapToLong(run -> size(run) + BYTES_PER_FILE).sum();
    }

    /**
     * The longest stretch that is worth merging, and the cheapest of those; empty if there is none.
     *
     * @param merging whether a read has to merge the runs by key
     * @param thorough whether any two runs are worth it, whatever their sizes
     */
    static List<DataFile> choose(
            List<DataFile> runs, boolean merging, boolean thorough, long budget) {
        List<DataFile> best = List.of();
        long bestCost = 0;
        long large = thorough ? VERY_LARGE : LARGE;
        for (int from = 0; from < runs.size(); from++) {
            long total = 0;
            long largest = 0;
            for (int count = 1; count <= MAX_RUNS && from + count <= runs.size(); count++) {
                DataFile last = runs.get(from + count - 1);
                total += size(last);
                largest = Math.max(largest, size(last));
                long cost = total + count * BYTES_PER_FILE;
                if (cost > budget || (!merging && (largest >= large || total > BATCH * large))) {
                    break;
                }
                boolean balanced = 2 * total >= 3 * largest;
                boolean oneLoad = runs.get(from).firstSnapshot() == last.lastSnapshot();
                boolean worthwhile =
                        thorough
                                || (count >= BATCH && (balanced || largest < TINY))
                                || (merging && (oneLoad || (balanced && largest >= TINY)));
                if (count > 1
                        && worthwhile
                        && (count > best.size() || (count == best.size() && cost < bestCost))) {
                    best = runs.subList(from, from + count);
                    bestCost = cost;
                }
            }
        }
        return best;
    }

    private static long size(DataFile run) {
        return run.bytes() + BYTES_PER_ROW * run.rows();
    }
}
