package dev.mullion.store.definition;

/** What becomes of rows with equal keys. The names are part of the stored format. */
public enum TableModel {
    /** All are kept: the key is only a sort order. */
    DUPLICATE,
    /** They become one row, each value column by its aggregation word. */
    AGGREGATE,
    /** The one with the greatest sequence value wins, or else the latest. */
    UNIQUE;

    public boolean merges() {
        return this != DUPLICATE;
    }
}
