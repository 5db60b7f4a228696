package dev.mullion.store.table;

/** A rival's commit got in the way of a change that was derived from a table's rows. Try again. */
public final class Conflict extends RuntimeException {
    Conflict() {
        super(
                "The table was changed while this statement read it, so nothing was changed. Run the statement again.");
    }

    /** Whether this is what lies beneath the wrappers that a scheduler adds. */
    public static boolean within(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Conflict) {
                return true;
            }
        }
        return false;
    }
}
