package dev.mullion.store.lease;

import dev.mullion.columnar.UserError;
import dev.mullion.store.io.Location;
import java.time.Duration;
import java.util.Optional;

/**
 * Keeps a stream of quick changes to a table, from any process, from making a slow one start again
 * for ever. Nothing depends on it for safety, and each wait ends, since a holder may be stopped.
 */
public final class Turns {
    private static final Duration STATEMENT_WAIT = Duration.ofMinutes(10);
    private static final Duration COMMIT_WAIT = Duration.ofSeconds(10);
    private static final Duration LIMIT = Duration.ofSeconds(30);

    /** Whoever holds this number is next, so one who has just had a turn cannot take it again. */
    private static final long NEXT = 0;

    private static final long CURRENT = 1;
    private static final long COMMITTING = 2;

    private final Locks locks;

    public Turns(Location table) {
        locks = Locks.of(table.resolve("lease"), "turn", LIMIT);
    }

    /** Waits for the DELETEs and UPDATEs that came first. */
    public Lease awaitStatement() {
        Lease next = lock(NEXT, STATEMENT_WAIT);
        try (next) {
            return lock(CURRENT, STATEMENT_WAIT);
        }
    }

    /** Has other commits {@link #giveWay}. */
    public Lease takePrecedence() {
        return lock(COMMITTING, COMMIT_WAIT);
    }

    public void giveWay() {
        if (!locks.isFree(COMMITTING, COMMITTING + 1)) {
            takePrecedence().close();
        }
    }

    private Lease lock(long position, Duration wait) {
        long deadline = System.nanoTime() + wait.toNanos();
        try {
            while (System.nanoTime() - deadline < 0) {
                Optional<Lease> held = locks.exclude(position, position + 1);
                if (held.isPresent()) {
                    return held.get();
                }
                Thread.sleep(locks.pause().toMillis());
            }
            return Lease.NONE;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UserError("The statement was cancelled while it waited for another.", e);
        }
    }
}
