package dev.mullion.columnar.window;

/**
 * Which rows of other ranges a call must see when its partition is split into ranges. Counts and
 * partial aggregates of whole ranges are always at hand.
 *
 * @param edgeRows how many rows it needs from each end of a range
 * @param sequential whether starting in mid-partition costs as much as all the rows before
 */
public record Reach(int edgeRows, boolean sequential) {
    private static final int MAX_EDGE_ROWS = 4096;

    static final Reach NEIGHBOURS = new Reach(1, false);
    static final Reach ANY_ROW = new Reach(Integer.MAX_VALUE, false);
    static final Reach IN_SEQUENCE = new Reach(Integer.MAX_VALUE, true);

    public boolean needsAnyRow() {
        return edgeRows > MAX_EDGE_ROWS;
    }

    /** This reach, and a number of rows further in either direction. */
    Reach plus(long rows) {
        return needsAnyRow() || rows < -MAX_EDGE_ROWS || rows > MAX_EDGE_ROWS
                ? max(ANY_ROW)
                : new Reach(edgeRows + (int) Math.abs(rows), sequential);
    }

    Reach max(Reach other) {
        return new Reach(Math.max(edgeRows, other.edgeRows), sequential || other.sequential);
    }
}
