package dev.mullion.store.lease;

import dev.mullion.store.io.Daemons;
import dev.mullion.store.io.Location;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.paimon.fs.FileStatus;

/**
 * Who still needs which snapshots of one table. To need one is to need all later ones too.
 *
 * <p>A <i>lease</i> is a lock, and lasts exactly as long as its holder. A <i>reservation</i> is an
 * empty file that names a time, and bridges the gaps in which no process holds a lease: between a
 * client and the job that it submits, or while a job restarts.
 */
public final class Leases {
    public static final Duration RESERVATION = Duration.ofMinutes(30);

    private static final Duration RENEWAL = Duration.ofMinutes(5);
    private static final Pattern RESERVED = Pattern.compile("(\\d{1,18})-until-(\\d{1,18})");

    /**
     * Each snapshot has so many bytes of the lock file, since Java lets no two locks of a process
     * overlap. Those of snapshot 0, which never exists, stand for compaction.
     */
    private static final long SLOTS = 1 << 20;

    private static final int ATTEMPTS = 10;
    private static final ScheduledThreadPoolExecutor RENEWER = Daemons.scheduler("mullion-leases");

    private final Location directory;
    private final Location lock;
    private final Clock clock;

    public Leases(Location table, Clock clock) {
        directory = table.resolve("lease");
        lock = directory.resolve("lock");
        this.clock = clock;
    }

    public void create() throws IOException {
        lock.files().writeFile(lock.path(), "", false);
    }

    /** Empty if the snapshot is being removed. The caller must then check that it exists. */
    public Optional<Lease> take(long snapshot) {
        return share(snapshot).map(held -> renewing(held, snapshot));
    }

    /** Keeps a snapshot, which the caller has leased, for at least {@link #RESERVATION}. */
    public void reserve(long snapshot) {
        long step = RENEWAL.toMillis();
        long until = (clock.millis() + RESERVATION.toMillis()) / step * step + step;
        if (reservations().headMap(snapshot, true).values().stream().noneMatch(at -> at >= until)) {
            try {
                Location file = directory.resolve(snapshot + "-until-" + until);
                file.files().overwriteHintFile(file.path(), "");
            } catch (IOException readOnly) {
                // Those who may not write have only their leases.
            }
        }
    }

    /** The oldest snapshot that anyone needs, if it is below {@code limit}; else the limit. */
    public long oldestNeeded(long limit) {
        long free = 1;
        for (long above = limit + 1, probe = limit; above - free > 1; probe = (free + above) / 2) {
            if (isFree(SLOTS, probe * SLOTS)) {
                free = probe;
            } else {
                above = probe;
            }
        }
        return Math.min(free, oldestReserved());
    }

    /** Lets nobody lease a snapshot before {@code kept}. Empty if someone needs one. */
    public Optional<Lease> excludeBefore(long kept) {
        Optional<Lease> held = LockFile.tryLock(lock, SLOTS, (kept - 1) * SLOTS, false);
        if (held.isPresent() && oldestReserved() < kept) {
            held.get().close();
            return Optional.empty();
        }
        return held;
    }

    /** Whether this process may look after the table, and not only read it. */
    public boolean writable() {
        return LockFile.writable(lock);
    }

    /** Whether anyone needs any snapshot. */
    public boolean inUse() {
        return lock.exists()
                && (!isFree(SLOTS, Long.MAX_VALUE) || oldestReserved() < Long.MAX_VALUE);
    }

    /** Asks compactors to stand back. It spares retries, and nothing depends on it for safety. */
    public Lease holdCompaction() {
        return share(0).orElse(Lease.NONE);
    }

    public boolean compactionHeld() {
        return !isFree(0, SLOTS);
    }

    /** Tries again, because a slot may be taken and {@link #isFree} locks for an instant. */
    private Optional<Lease> share(long snapshot) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            long slot = snapshot * SLOTS + ThreadLocalRandom.current().nextLong(SLOTS);
            Optional<Lease> held = LockFile.tryLock(lock, slot, 1, true);
            if (held.isPresent()) {
                return held;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1L << attempt));
        }
        return Optional.empty();
    }

    private Lease renewing(Lease held, long snapshot) {
        Future<?> renewals =
                RENEWER.scheduleWithFixedDelay(
                        () -> reserve(snapshot), 1, RENEWAL.toMinutes(), TimeUnit.MINUTES);
        return () -> {
            renewals.cancel(false);
            held.close();
        };
    }

    private boolean isFree(long from, long to) {
        Optional<Lease> probe = LockFile.tryLock(lock, from, to - from, false);
        probe.ifPresent(Lease::close);
        return probe.isPresent();
    }

    private long oldestReserved() {
        NavigableMap<Long, Long> reserved = reservations();
        return reserved.isEmpty() ? Long.MAX_VALUE : reserved.firstKey();
    }

    /** Until when each snapshot is reserved. Removes the reservations that have run out. */
    private NavigableMap<Long, Long> reservations() {
        NavigableMap<Long, Long> reserved = new TreeMap<>();
        for (FileStatus file : directory.list()) {
            Matcher name = RESERVED.matcher(file.getPath().getName());
            if (!name.matches()) {
                continue;
            }
            long until = Long.parseLong(name.group(2));
            if (until > clock.millis()) {
                reserved.merge(Long.parseLong(name.group(1)), until, Math::max);
            } else {
                directory.resolve(name.group()).deleteQuietly();
            }
        }
        return reserved;
    }
}
