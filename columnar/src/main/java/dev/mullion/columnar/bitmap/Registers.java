package dev.mullion.columnar.bitmap;

/** HyperLogLog's registers. Each holds the greatest rank among the hashes that fell on it. */
final class Registers {
    static final int INDEX_BITS = 14;
    static final int COUNT = 1 << INDEX_BITS;
    static final int MAX_RANK = Long.SIZE - INDEX_BITS + 1;

    private static final float ALPHA = 0.7213f / (1 + 1.079f / COUNT);
    private static final double LINEAR_LIMIT = 2.5 * COUNT;
    private static final double BIASED_LIMIT = 72_000;
    private static final long UNKNOWN = -1;

    private final byte[] ranks = new byte[COUNT];
    private int used;
    private long estimate;

    static int indexOf(long hash) {
        return (int) hash & (COUNT - 1);
    }

    static int rankOf(long hash) {
        return Math.min(MAX_RANK, Long.numberOfTrailingZeros(hash >>> INDEX_BITS) + 1);
    }

    int rank(int index) {
        return ranks[index];
    }

    /** How many registers are not zero. */
    int used() {
        return used;
    }

    void raise(int index, int rank) {
        if (rank > ranks[index]) {
            set(index, rank);
        }
    }

    void set(int index, int rank) {
        used += Integer.signum(rank) - Integer.signum(ranks[index]);
        ranks[index] = (byte) rank;
        estimate = UNKNOWN;
    }

    /** Raises every register to the rank at its place in an array. */
    void raiseAll(byte[] others, int start) {
        int zeros = 0;
        for (int index = 0; index < COUNT; index++) {
            int lead = others[start + index] - ranks[index];
            int rank = ranks[index] + (lead & ~(lead >> 31));
            ranks[index] = (byte) rank;
            zeros += (rank - 1) >>> 31;
        }
        used = COUNT - zeros;
        estimate = UNKNOWN;
    }

    void raiseAll(Registers other) {
        raiseAll(other.ranks, 0);
    }

    void copyTo(byte[] target, int start) {
        System.arraycopy(ranks, 0, target, start, COUNT);
    }

    long estimate() {
        if (estimate == UNKNOWN) {
            estimate = (long) (unrounded() + 0.5);
        }
        return estimate;
    }

    /** Doris's estimate. It sums in floats, in this order, and the last digits depend on that. */
    private double unrounded() {
        int zeros = COUNT - used;
        // Each zero adds 1 to the sum, so enough of them settle the choice without it.
        double raw = ALPHA * COUNT * COUNT * (1f / zeros);
        if (raw > LINEAR_LIMIT) {
            float sum = 0;
            for (byte rank : ranks) {
                sum += Float.intBitsToFloat((Float.MAX_EXPONENT - rank) << 23);
            }
            raw = ALPHA * COUNT * COUNT * (1f / sum);
        }
        if (raw <= LINEAR_LIMIT && zeros > 0) {
            return COUNT * Math.log((float) COUNT / zeros);
        }
        if (raw >= BIASED_LIMIT) {
            return raw;
        }
        double biasPercent =
                (((5.9119e-18 * raw - 1.4253e-12) * raw + 1.2940e-7) * raw - 5.2921e-3) * raw
                        + 83.3216;
        return raw - raw * (biasPercent / 100);
    }
}
