package dev.mullion.columnar.sort;

/**
 * Row numbers gathered by bucket, each bucket's in their first order.
 *
 * @param ends where each bucket ends in {@code rows}
 */
public record Buckets(int[] rows, int[] ends) {
    public static Buckets of(int[] bucketOfRow, int buckets) {
        int[] places = bucketOfRow.clone();
        int[] ends = replaceByPlaces(places, places.length, buckets);
        int[] rows = new int[places.length];
        for (int row = 0; row < rows.length; row++) {
            rows[places[row]] = row;
        }
        return new Buckets(rows, ends);
    }

    /** Replaces each row's bucket by its place in the order of buckets, and returns their ends. */
    public static int[] replaceByPlaces(int[] bucketOfRow, int rows, int buckets) {
        int[] next = new int[buckets];
        for (int row = 0; row < rows; row++) {
            next[bucketOfRow[row]]++;
        }
        for (int bucket = 0, start = 0; bucket < buckets; bucket++) {
            int size = next[bucket];
            next[bucket] = start;
            start += size;
        }
        for (int row = 0; row < rows; row++) {
            bucketOfRow[row] = next[bucketOfRow[row]]++;
        }
        return next;
    }

    public int start(int bucket) {
        return bucket == 0 ? 0 : ends[bucket - 1];
    }

    public int end(int bucket) {
        return ends[bucket];
    }

    public int size(int bucket) {
        return end(bucket) - start(bucket);
    }
}
