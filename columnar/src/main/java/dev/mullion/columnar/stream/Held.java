package dev.mullion.columnar.stream;

/**
 * What is kept of one partition between evaluations. Each array is an encoded block, or empty.
 *
 * @param past rows that have been put out
 * @param waiting rows whose frames are still open
 * @param carried one row that sums up the rows that were dropped
 * @param waitingSince the time of the first waiting row
 * @param wakeTime when to look at the partition even if no row comes, or {@link #NO_WAKE}
 */
@SuppressWarnings("ArrayRecordComponent")
public record Held(
        int pastRows,
        byte[] past,
        int waitingRows,
        byte[] waiting,
        byte[] carried,
        long waitingSince,
        long wakeTime) {

    public static final long NO_WAKE = Long.MIN_VALUE;

    static final byte[] NO_BYTES = {};
    static final Held NOTHING = ofRows(0, NO_BYTES);

    static Held ofRows(int rows, byte[] encoded) {
        return new Held(rows, encoded, 0, NO_BYTES, NO_BYTES, StreamPlan.NEVER, NO_WAKE);
    }

    int rows() {
        return pastRows + waitingRows;
    }

    long bytes() {
        return (long) past.length + waiting.length + carried.length;
    }

    boolean isEmpty() {
        return rows() == 0 && carried.length == 0;
    }
}
