package dev.mullion.sql.join;

/** A node that can compute its one input in its own operator, as a join does. */
public interface Fusing {
    /** Says that the input suits {@link Fragments#byBucket}. It is called on final nodes. */
    void allowFusion();
}
