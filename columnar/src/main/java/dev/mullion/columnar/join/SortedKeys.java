package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.hash.KeyTable;
import dev.mullion.columnar.sort.SortKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers integers that come in a few ascending runs, as a table's sort key does in one bucket.
 * Probes that ascend are merged with them, and a hash table is built only if some do not.
 */
final class SortedKeys {
    /** Stepping over more keys than this for each probe is slower than hashing. */
    private static final int MAX_KEYS_PER_PROBE = 8;

    /** Merging more runs is slower than hashing. */
    private static final int MAX_RUNS = 4;

    private final long[] keys;
    private final int[] buildIds;
    private final ColumnType type;
    private @Nullable KeyTable table;

    private SortedKeys(long[] values, int[] order, ColumnType type) {
        this.type = type;
        long[] distinct = new long[values.length];
        buildIds = new int[values.length];
        long last = values[order[0]];
        int id = 0;
        for (int row : order) {
            id += values[row] == last ? 0 : 1;
            last = values[row];
            distinct[id] = last;
            buildIds[row] = id;
        }
        keys = id + 1 == distinct.length ? distinct : Arrays.copyOf(distinct, id + 1);
    }

    /** Null unless the keys of these one or more rows are such integers. */
    static @Nullable SortedKeys of(Block build, SortKey key) {
        if (!(build.column(key.column()) instanceof LongColumn column)
                || column.nulls() != null
                || key.type().kind() == ColumnType.Kind.DOUBLE) {
            return null;
        }
        long[] values = column.values();
        List<Integer> ends = new ArrayList<>();
        for (int from = 0; from < values.length; ) {
            int to = endOfRun(values, from);
            if (ends.size() == MAX_RUNS || !isSmall(values, from, to)) {
                return null;
            }
            ends.add(to);
            from = to;
        }
        int[] order = Columns.sequence(0, ends.get(0));
        for (int end : ends.subList(1, ends.size())) {
            order = withRun(values, order, end);
        }
        return new SortedKeys(values, order, key.type());
    }

    /** Merges the run that follows the rows in {@code order} into them. */
    private static int[] withRun(long[] values, int[] order, int end) {
        int[] merged = new int[end];
        int old = 0;
        int next = order.length;
        int filled = 0;
        while (old < order.length && next < end) {
            int row = order[old];
            int nextIsLess = (int) ((values[next] - values[row]) >>> 63);
            merged[filled++] = row + ((next - row) & -nextIsLess);
            next += nextIsLess;
            old += 1 - nextIsLess;
        }
        System.arraycopy(order, old, merged, filled, order.length - old);
        for (; next < end; next++) {
            merged[next] = next;
        }
        return merged;
    }

    KeyIndex index(SortKey probeKey) {
        return new KeyIndex(keys.length, buildIds, probe -> find(probe, probeKey));
    }

    private int[] find(Block rows, SortKey key) {
        LongColumn column = (LongColumn) rows.column(key.column());
        long[] probes = column.values();
        if (column.nulls() == null
                && probes.length > 0
                && endOfRun(probes, 0) == probes.length
                && isSmall(probes, 0, probes.length)) {
            int from = position(probes[0]);
            int to = Math.min(keys.length, position(probes[probes.length - 1]) + 1);
            if (to - from <= (long) MAX_KEYS_PER_PROBE * probes.length) {
                return merge(probes, from, to);
            }
        }
        return table().find(rows, List.of(key));
    }

    /** It has no branch, since which side moves on cannot be foreseen. */
    private int[] merge(long[] probes, int from, int to) {
        long[] known = keys;
        int[] ids = new int[probes.length];
        int row = 0;
        for (int id = from; row < probes.length && id < to; ) {
            long lead = known[id] - probes[row];
            int behind = (int) (lead >>> 63);
            ids[row] = id | (int) (-lead >> 63);
            id += behind;
            row += 1 - behind;
        }
        Arrays.fill(ids, row, ids.length, KeyIndex.ABSENT);
        return ids;
    }

    /** Of the first key that is not less. */
    private int position(long value) {
        int found = Arrays.binarySearch(keys, value);
        return found < 0 ? ~found : found;
    }

    private KeyTable table() {
        if (table == null) {
            table = new KeyTable(List.of(SortKey.ascending(0, type))).expecting(keys.length);
            table.idsOf(new Block(keys.length, new LongColumn(keys, null)));
        }
        return table;
    }

    /** Whether a run is so near 0 that no difference from another such overflows. */
    private static boolean isSmall(long[] values, int from, int to) {
        return values[from] > Long.MIN_VALUE / 2 && values[to - 1] < Long.MAX_VALUE / 2;
    }

    private static int endOfRun(long[] values, int from) {
        int row = from + 1;
        while (row < values.length && values[row] >= values[row - 1]) {
            row++;
        }
        return row;
    }
}
