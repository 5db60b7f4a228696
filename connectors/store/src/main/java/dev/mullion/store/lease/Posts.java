package dev.mullion.store.lease;

import dev.mullion.store.io.Location;
import java.time.Duration;
import java.util.Optional;

/**
 * Numbered posts, each held by one process until it leaves or dies, and a roll of the processes
 * that are on duty. Nothing depends on them for safety: on an object store a post can lapse.
 */
public final class Posts {
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final long DUTY = 0;

    private final Locks locks;

    /** On a disk, the directory must exist before a post is taken. */
    public Posts(Location directory) {
        locks = Locks.of(directory, "posts", LIMIT);
    }

    /**
     * @param post from 1
     */
    public Optional<Lease> take(long post) {
        return locks.exclude(post, post + 1);
    }

    public boolean isTaken(long post) {
        return !locks.isFree(post, post + 1);
    }

    /** Empty for a passing reason, such as someone reading the roll. */
    public Optional<Lease> goOnDuty() {
        return locks.share(DUTY);
    }

    public boolean isAnyoneOnDuty() {
        return isTaken(DUTY);
    }
}
