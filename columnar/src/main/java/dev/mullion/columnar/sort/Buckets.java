package dev.mullion.columnar.sort;

/**
 * Row numbers gathered by bucket, each bucket's in their first order.
 *
 * @param ends where each bucket ends in {@code rows}
 */
public record Buckets(int[] rows, int[] ends) {
    public static Buckets of(int[] bucketOfRow, int buckets) {
        int[] next = new int[buckets];
        for (int bucket : bucketOfRow) {
            next[bucket]++;
        }
        for (int bucket = 0, start = 0; bucket < buckets; bucket++) {
            int size = next[bucket];
            next[bucket] = start;
            start += size;
        }
        int[] rows = new int[bucketOfRow.length];
        for (int row = 0; row < rows.length; row++) {
            rows[next[bucketOfRow[row]]++] = row;
        }
        return new Buckets(rows, next);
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
