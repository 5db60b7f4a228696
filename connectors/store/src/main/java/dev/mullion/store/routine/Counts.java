package dev.mullion.store.routine;

import java.io.Serializable;

/**
 * What became of some messages.
 *
 * @param unselected the rows that a filter left out
 * @param nulledValues those that did not fit and became NULL, with strict_mode off
 * @param emptyMessages those with no row in them, such as tombstones
 */
public record Counts(
        long loaded,
        long errors,
        long unselected,
        long nulledValues,
        long emptyMessages,
        long bytes)
        implements Serializable {
    public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0);

    public long rows() {
        return loaded + errors + unselected;
    }

    public Counts plus(Counts other) {
        return new Counts(
                loaded + other.loaded,
                errors + other.errors,
                unselected + other.unselected,
                nulledValues + other.nulledValues,
                emptyMessages + other.emptyMessages,
                bytes + other.bytes);
    }
}
