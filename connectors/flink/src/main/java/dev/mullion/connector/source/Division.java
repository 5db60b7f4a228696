package dev.mullion.connector.source;

import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.Split;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Divides a scan's splits into parts. Part p is read by worker p modulo the number of workers.
 *
 * @param buckets how many there are, if each is to be one part; else 0
 */
public record Division(Scan scan, int buckets) implements Serializable {
    public List<List<Split>> parts(int workers) {
        List<Split> splits = scan.splits(buckets > 0 ? 1 : workers);
        int[] owners = owners(splits, workers);
        List<List<Split>> parts = new ArrayList<>();
        for (int part = 0; part < (buckets > 0 ? buckets : workers); part++) {
            parts.add(new ArrayList<>());
        }
        for (int index = 0; index < owners.length; index++) {
            parts.get(owners[index]).add(splits.get(index));
        }
        return parts;
    }

    /**
     * A scan of less than a block is one part, which is as fast and keeps its rows in one order.
     */
    private int[] owners(List<Split> splits, int workers) {
        if (buckets > 0) {
            return splits.stream().mapToInt(Split::bucket).toArray();
        }
        long total = splits.stream().mapToLong(Split::weight).sum();
        if (total <= BlockReader.BLOCK_ROWS) {
            return new int[splits.size()];
        }
        return scan.ordered() ? inStretches(splits, total, workers) : largestFirst(splits, workers);
    }

    private static int[] inStretches(List<Split> splits, long total, int workers) {
        int[] owners = new int[splits.size()];
        double before = 0;
        for (int index = 0; index < owners.length; index++) {
            long weight = splits.get(index).weight();
            owners[index] = (int) Math.min(workers - 1, (before + weight / 2.0) * workers / total);
            before += weight;
        }
        return owners;
    }

    /** Gives each split to the worker with the least so far. */
    private static int[] largestFirst(List<Split> splits, int workers) {
        long[] loads = new long[workers];
        int[] owners = new int[splits.size()];
        List<Integer> order =
                IntStream.range(0, splits.size())
                        .boxed()
                        .sorted(Comparator.comparingLong(index -> -splits.get(index).weight()))
                        .toList();
        for (int index : order) {
            for (int worker = 1; worker < loads.length; worker++) {
                owners[index] = loads[worker] < loads[owners[index]] ? worker : owners[index];
            }
            loads[owners[index]] += splits.get(index).weight();
        }
        return owners;
    }
}
