package dev.mullion.store.lease;

import dev.mullion.store.io.Location;
import java.time.Duration;
import java.util.Optional;

/**
 * Queues the DELETEs and UPDATEs of a table across processes, so that a stream of short ones cannot
 * make a long one start again for ever. Nothing depends on it for safety.
 */
public final class Turns {
    /** A holder may be a stopped process. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    private static final long POLL_MILLIS = 5;

    /** Whoever holds this byte is next, so one who has just had a turn cannot take it again. */
    private static final long NEXT = 0;

    private static final long CURRENT = 1;

    private Turns() {}

    public static Lease await(Location table) throws InterruptedException {
        Location file = table.resolve("lease").resolve("turn");
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        Lease next = lock(file, NEXT, deadline);
        try (next) {
            return lock(file, CURRENT, deadline);
        }
    }

    private static Lease lock(Location file, long position, long deadline)
            throws InterruptedException {
        while (System.nanoTime() - deadline < 0) {
            Optional<Lease> held = LockFile.tryLock(file, position, 1, false);
            if (held.isPresent()) {
                return held.get();
            }
            Thread.sleep(POLL_MILLIS);
        }
        return Lease.NONE;
    }
}
