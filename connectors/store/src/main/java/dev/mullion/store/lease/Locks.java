package dev.mullion.store.lease;

import dev.mullion.store.io.Location;
import dev.mullion.store.io.ObjectStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** Locks on numbers, which all processes see. None waits. A range leaves out its upper end. */
interface Locks {
    /** The upper end of all numbers. */
    long END = 1L << 42;

    /**
     * @param limit how long a lock outlives its process where the storage has no locks of its own
     */
    static Locks of(Location directory, String name, Duration limit) {
        return directory.files() instanceof ObjectStore store
                ? new TimedLocks(store, directory, name, limit)
                : new FileLocks(directory.resolve(name));
    }

    /** Prepares for those who may only read. */
    void create() throws IOException;

    /** Empty if someone has the number to themselves, and at times for a passing reason. */
    Optional<Lease> share(long number);

    /** Empty if anyone has any of the numbers. */
    Optional<Lease> exclude(long from, long to);

    boolean isFree(long from, long to);

    /** The lowest number of a range that anyone has; else {@code to}. */
    long firstHeld(long from, long to);

    /** Whether this process may change what the locks protect. */
    boolean writable();

    /** How long to wait before asking again. */
    Duration pause();
}
