package dev.mullion.store.lease;

import dev.mullion.store.io.Daemons;
import dev.mullion.store.io.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.paimon.fs.FileStatus;

/**
 * Who still needs which snapshots of one table. To need one is to need all later ones too.
 *
 * <p>A <i>lease</i> is one of the {@link Locks}, and lasts as long as its holder. A
 * <i>reservation</i> is an empty file that names a time, and bridges the gaps in which no process
 * holds a lease: between a client and the job that it submits, or while a job restarts.
 */
public final class Leases {
    public static final Duration RESERVATION = Duration.ofMinutes(30);

    private static final Duration RENEWAL = Duration.ofMinutes(5);
    private static final Pattern RESERVED = Pattern.compile("(\\d{1,18})-until-(\\d{1,18})");

    /** The number of a snapshot that never exists. */
    private static final long COMPACTION = 0;

    private static final Duration COMPACTION_HOLD = Duration.ofMinutes(1);

    private static final int ATTEMPTS = 10;
    private static final ScheduledThreadPoolExecutor RENEWER = Daemons.scheduler("mullion-leases");

    private final Location directory;
    private final Locks snapshots;
    private final Locks compaction;
    private final Clock clock;

    public Leases(Location table, Clock clock) {
        directory = table.resolve("lease");
        snapshots = Locks.of(directory, "lock", RESERVATION);
        compaction = Locks.of(directory, "lock", COMPACTION_HOLD);
        this.clock = clock;
    }

    public void create() throws IOException {
        snapshots.create();
    }

    /** Empty if the snapshot is being removed. The caller must then check that it exists. */
    public Optional<Lease> take(long snapshot) {
        return share(snapshots, snapshot).map(held -> renewing(held, snapshot));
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
        return Math.min(snapshots.firstHeld(1, limit), oldestReserved());
    }

    /** Lets nobody lease a snapshot before {@code kept}. Empty if someone needs one. */
    public Optional<Lease> excludeBefore(long kept) {
        return Lease.keptIf(snapshots.exclude(1, kept), () -> oldestReserved() >= kept);
    }

    /** Whether this process may look after the table, and not only read it. */
    public boolean writable() {
        return snapshots.writable();
    }

    /** Whether anyone needs any snapshot. */
    public boolean inUse() {
        return !snapshots.isFree(1, Locks.END) || oldestReserved() < Long.MAX_VALUE;
    }

    /** Asks compactors to stand back. It spares retries, and nothing depends on it for safety. */
    public Lease holdCompaction() {
        return share(compaction, COMPACTION).orElse(Lease.NONE);
    }

    public boolean compactionHeld() {
        return !compaction.isFree(COMPACTION, COMPACTION + 1);
    }

    /** Tries again, because whoever was in the way may only have been looking. */
    private static Optional<Lease> share(Locks locks, long number) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Optional<Lease> held = locks.share(number);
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
                        () -> renew(snapshot), 1, RENEWAL.toMinutes(), TimeUnit.MINUTES);
        return () -> {
            renewals.cancel(false);
            held.close();
        };
    }

    private void renew(long snapshot) {
        try {
            reserve(snapshot);
        } catch (UncheckedIOException unreachable) {
            // To throw would end the renewals, and there are several more before it runs out.
        }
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
