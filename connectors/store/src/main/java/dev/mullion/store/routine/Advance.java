package dev.mullion.store.routine;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one writer has read for one commit.
 *
 * @param offsets by the source's partition
 * @param skipped null if no row was
 */
public record Advance(Run run, Map<Integer, Span> offsets, Counts counts, @Nullable Skipped skipped)
        implements Serializable {

    /** It leaves out its upper end. */
    public record Span(long from, long to) implements Serializable {}

    /** The file that lists some skipped rows, and the place and problem of the first. */
    public record Skipped(String file, String firstProblem) implements Serializable {}
}
