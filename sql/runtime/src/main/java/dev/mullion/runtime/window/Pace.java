package dev.mullion.runtime.window;

import dev.mullion.columnar.stream.StreamWindow;

/**
 * Decides when a streaming window evaluates next. An evaluation reads and writes the rows that its
 * partitions keep, however few are new. So the more those cost, the longer it waits, which keeps
 * the time for each new row constant however wide the frames or large the partitions are.
 */
final class Pace {
    private static final long MIN_ROWS = 1 << 17;
    private static final long MAX_PAUSE_MILLIS = 10_000;

    /** Work on kept rows takes at most one part in three of a worker's time. */
    private static final int PAUSE_FACTOR = 2;

    private final long intervalMillis;
    private long notBefore;
    private long rowsWanted = MIN_ROWS;

    Pace(long intervalMillis) {
        this.intervalMillis = intervalMillis;
    }

    void arrived(int rows) {
        rowsWanted -= rows;
    }

    /** Whether enough rows have come to be worth an evaluation at once. */
    boolean isFull() {
        return rowsWanted <= 0;
    }

    long nextTime(long now) {
        return Math.max(now + intervalMillis, notBefore);
    }

    void evaluated(StreamWindow.Work work, long startMillis, long endMillis) {
        double keptShare = work.keptRows() / (1.0 + work.keptRows() + work.freshRows());
        long pause = (long) (PAUSE_FACTOR * keptShare * (endMillis - startMillis));
        notBefore = endMillis + Math.min(pause, MAX_PAUSE_MILLIS);
        rowsWanted = Math.max(MIN_ROWS, work.keptRows());
    }
}
