package dev.mullion.connector.kafka;

import java.io.Serializable;

/** The limits of one commit. The first that is reached ends the batch. */
public record Batching(long seconds, long rows, long bytes) implements Serializable {
    /** One worker's part. */
    Batching among(int workers) {
        return new Batching(seconds, rows / workers, bytes / workers);
    }
}
