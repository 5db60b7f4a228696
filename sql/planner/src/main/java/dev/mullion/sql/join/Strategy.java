package dev.mullion.sql.join;

import dev.mullion.columnar.join.Side;
import dev.mullion.runtime.join.Bucketing;
import dev.mullion.runtime.join.Route;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of a join's inputs come together.
 *
 * @param bucketing the buckets in which they meet, or null if one input is broadcast
 * @param reason why the join is not colocated; empty if it is
 */
public record Strategy(
        Kind kind, Route left, Route right, @Nullable Bucketing bucketing, String reason) {
    public static final String NO_EQUALITY = "no equality between the inputs";

    /** By the names that EXPLAIN shows. */
    public enum Kind {
        COLOCATE,
        BUCKET_SHUFFLE,
        BROADCAST,
        PARTITIONED
    }

    public Route route(Side side) {
        return side.pick(left, right);
    }

    public boolean stays(Side side) {
        return route(side) instanceof Route.Stay;
    }
}
