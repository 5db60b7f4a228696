package dev.mullion.columnar.group;

import dev.mullion.columnar.aggregate.Aggregation;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * One aggregate of a GROUP BY, over columns of its input.
 *
 * @param filter a boolean column that a row must pass, or -1
 * @param zeroIfEmpty whether an integer result is 0 where the aggregation gives NULL
 */
public record GroupCall(
        Aggregation aggregation,
        List<Integer> arguments,
        int filter,
        boolean distinct,
        boolean zeroIfEmpty)
        implements Serializable {

    boolean needsDistinctRows() {
        return distinct && !aggregation.ignoresRepeats();
    }

    /** The arguments and the filter. */
    Stream<Integer> columns() {
        return Stream.concat(arguments.stream(), Stream.of(filter).filter(column -> column >= 0));
    }
}
