package dev.mullion.store.definition;

import java.io.Serializable;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a partition takes: a range, a list of tuples, or, with neither, all rows that no
 * other partition takes.
 *
 * @param lower a value for each column, as a block holds it: a number, days or microseconds
 * @param upper likewise, but excluded. Bounds compare as tuples.
 * @param values tuples of values, each as MySQL prints it
 */
public record Bounds(List<Long> lower, List<Long> upper, List<List<@Nullable String>> values)
        implements Serializable {
    /** Below every value. NULL counts as this. */
    public static final long MIN = Long.MIN_VALUE;

    /** MAXVALUE, which is above every value. */
    public static final long MAX = Long.MAX_VALUE;

    /** The catch-all of a LIST, and the one partition of a table that is not partitioned. */
    public static final Bounds REST = list(List.of());

    /** The most partitions that a table may have. */
    public static final int MAX_PARTITIONS = 20_000;

    public static Bounds range(List<Long> lower, List<Long> upper) {
        return new Bounds(List.copyOf(lower), List.copyOf(upper), List.of());
    }

    public static Bounds list(List<List<@Nullable String>> values) {
        return new Bounds(List.of(), List.of(), List.copyOf(values));
    }

    public static int compare(List<Long> left, List<Long> right) {
        for (int part = 0; part < left.size(); part++) {
            int order = left.get(part).compareTo(right.get(part));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    public boolean ranged() {
        return !lower.isEmpty();
    }

    /** Whether some row would belong to both. */
    public boolean overlaps(Bounds other) {
        return ranged()
                ? compare(lower, other.upper) < 0 && compare(other.lower, upper) < 0
                : equals(other) || !Collections.disjoint(new HashSet<>(values), other.values);
    }
}
