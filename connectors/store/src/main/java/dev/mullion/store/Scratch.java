package dev.mullion.store;

import dev.mullion.store.io.Location;
import java.time.Duration;
import java.util.UUID;

/**
 * A folder of the warehouse for what is too large for Flink's messages between a job and its
 * client.
 */
public final class Scratch implements AutoCloseable {
    /** The files of a client that was killed are removed by another after so long. */
    private static final Duration ABANDONED = Duration.ofDays(2);

    private final Location all;
    private final Location directory;
    private final long now;

    public Scratch(Warehouse warehouse) {
        now = warehouse.clock().millis();
        all = warehouse.root().resolve("results");
        directory = all.resolve(now + "-" + UUID.randomUUID());
    }

    /** It comes into being with its first file. */
    public Location directory() {
        return directory;
    }

    @Override
    public void close() {
        directory.deleteQuietly();
        for (var entry : all.list()) {
            String name = entry.getPath().getName();
            if (name.matches("\\d{1,18}-.*")
                    && Long.parseLong(name.split("-", 2)[0]) < now - ABANDONED.toMillis()) {
                all.resolve(name).deleteQuietly();
            }
        }
    }
}
