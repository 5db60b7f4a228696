package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.hash.KeyTable;
import dev.mullion.columnar.sort.SortKey;
import java.util.List;
import java.util.function.Function;

/**
 * Numbers the distinct keys of a build side from 0.
 *
 * @param buildIds the number of each build row's key
 * @param finder gives the number of each probe row's key, or {@link #ABSENT}
 */
record KeyIndex(int size, int[] buildIds, Function<Block, int[]> finder) {
    static final int ABSENT = -1;

    static KeyIndex of(JoinShape shape, Side side, Block build) {
        List<SortKey> keys = shape.keysOf(side);
        List<SortKey> probeKeys = shape.keysOf(side.other());
        if (keys.isEmpty()) {
            return new KeyIndex(1, new int[build.rows()], probe -> new int[probe.rows()]);
        }
        DenseKeys dense = keys.size() == 1 ? DenseKeys.of(build, keys.get(0)) : null;
        if (dense != null) {
            return new KeyIndex(
                    dense.size(),
                    dense.find(build, keys.get(0)),
                    probe -> dense.find(probe, probeKeys.get(0)));
        }
        SortedKeys sorted = keys.size() == 1 ? SortedKeys.of(build, keys.get(0)) : null;
        if (sorted != null) {
            return sorted.index(probeKeys.get(0));
        }
        KeyTable table = new KeyTable(keys).expecting(build.rows());
        int[] ids = table.idsOf(build);
        return new KeyIndex(table.size(), ids, probe -> table.find(probe, probeKeys));
    }
}
