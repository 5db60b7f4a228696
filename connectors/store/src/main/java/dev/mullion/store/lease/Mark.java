package dev.mullion.store.lease;

import dev.mullion.store.io.Daemons;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Location;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** An empty object that is written again and again while anyone in this process has it. */
final class Mark {
    private static final int RENEWALS_PER_LIMIT = 6;
    private static final ScheduledThreadPoolExecutor RENEWER = Daemons.scheduler("mullion-marks");

    private final Location file;
    private final Duration limit;
    private Runnable onRemoval = () -> {};
    private @Nullable Future<?> renewals;
    private long writtenMillis;
    private int users;

    Mark(Location file, Duration limit) {
        this.file = file;
        this.limit = limit;
    }

    String name() {
        return file.path().getName();
    }

    /** Writes the mark, and takes it away again unless {@code unopposed} then agrees. */
    synchronized Optional<Lease> place(BooleanSupplier unopposed, Runnable removed) {
        try {
            write();
        } catch (IOException e) {
            throw FileErrors.cannot(
                    "write the lease %s, which keeps clean-up from removing files in use"
                            .formatted(file),
                    e);
        }
        onRemoval = removed;
        long period = limit.toMillis() / RENEWALS_PER_LIMIT;
        renewals =
                RENEWER.scheduleWithFixedDelay(this::renew, period, period, TimeUnit.MILLISECONDS);
        return Lease.keptIf(Optional.of(use()), unopposed);
    }

    /** Empty if the mark is gone, or was not renewed and so may soon be. */
    synchronized Optional<Lease> join() {
        return users > 0 && System.currentTimeMillis() - writtenMillis < limit.toMillis() / 2
                ? Optional.of(use())
                : Optional.empty();
    }

    private Lease use() {
        users++;
        AtomicBoolean open = new AtomicBoolean(true);
        return () -> {
            if (open.getAndSet(false)) {
                leave();
            }
        };
    }

    private synchronized void leave() {
        if (--users == 0 && renewals != null) {
            renewals.cancel(false);
            onRemoval.run();
            file.files().deleteQuietly(file.path());
        }
    }

    private synchronized void renew() {
        try {
            if (users > 0) {
                write();
            }
        } catch (IOException e) {
            // There are several more tries before the mark lapses.
        }
    }

    private void write() throws IOException {
        long now = System.currentTimeMillis();
        file.files().overwriteHintFile(file.path(), "");
        writtenMillis = now;
    }
}
