package dev.mullion.connector.source;

import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Split;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * The splits that one worker reads. It gets them in one message, so it never waits for work.
 *
 * @param blocksRead how many blocks of the first split were emitted before a checkpoint
 */
record Share(int worker, List<Split> splits, long blocksRead) implements SourceSplit, Serializable {
    /**
     * Gives each split, the largest first, to the worker with the least so far. A scan of less than
     * a block goes to one worker, which is as fast and keeps its rows in one order.
     */
    static List<Share> divide(List<Split> splits, int workers) {
        boolean tiny = splits.stream().mapToLong(Split::rows).sum() <= BlockReader.BLOCK_ROWS;
        long[] loads = new long[tiny ? 1 : workers];
        int[] owners = new int[splits.size()];
        List<Integer> largestFirst =
                IntStream.range(0, splits.size())
                        .boxed()
                        .sorted(Comparator.comparingLong(index -> -splits.get(index).rows()))
                        .toList();
        for (int index : largestFirst) {
            for (int worker = 1; worker < loads.length; worker++) {
                owners[index] = loads[worker] < loads[owners[index]] ? worker : owners[index];
            }
            loads[owners[index]] += splits.get(index).rows();
        }
        List<Share> shares = new ArrayList<>();
        for (int worker = 0; worker < loads.length; worker++) {
            shares.add(new Share(worker, new ArrayList<>(), 0));
        }
        for (int index = 0; index < owners.length; index++) {
            shares.get(owners[index]).splits().add(splits.get(index));
        }
        shares.removeIf(share -> share.splits().isEmpty());
        return shares;
    }

    @Override
    public String splitId() {
        return Integer.toString(worker);
    }
}
