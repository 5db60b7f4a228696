package dev.mullion.store.routine;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the user last asked a job to read from. It is applied once, when Kafka is next reached.
 *
 * @param revision rises with each request
 * @param listed by partition
 * @param others for the partitions that are not listed and have no offset yet
 * @param usual the job's default, which another topic starts from; null if it is {@code others}
 */
public record Starts(
        int revision, Map<Integer, Start> listed, Start others, @Nullable Start usual) {
    /** What {@link Start#value} is. */
    public enum Kind {
        OFFSET,
        /** The value is 0. */
        BEGINNING,
        /** The value is the time of the request in milliseconds. */
        END,
        /** In milliseconds. */
        TIME
    }

    /** A place in a partition. */
    public record Start(Kind kind, long value) {
        public static final Start BEGINNING = new Start(Kind.BEGINNING, 0);
    }
}
