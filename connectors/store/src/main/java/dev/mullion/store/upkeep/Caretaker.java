package dev.mullion.store.upkeep;

import dev.mullion.columnar.UserError;
import dev.mullion.store.Warehouse;
import dev.mullion.store.activity.Activity;
import dev.mullion.store.io.Daemons;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.table.Table;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The background upkeep of one warehouse in this process, which its sessions share: a round of all
 * tables on a timer, and the merges that are too large to make a statement wait for.
 */
public final class Caretaker {
    private static final Map<String, Caretaker> RUNNING = new HashMap<>();

    /**
     * A process that made a change looks after a few other tables too, as there may be no other.
     */
    private static final int TABLES_AT_EXIT = 3;

    private final Warehouse warehouse;
    private final ScheduledThreadPoolExecutor timer = Daemons.scheduler("mullion-upkeep");
    private final ScheduledThreadPoolExecutor merges = Daemons.scheduler("mullion-compaction");
    private volatile boolean changed;
    private volatile long lastRoundNanos = System.nanoTime();
    private int users;

    private Caretaker(Warehouse warehouse) {
        this.warehouse = warehouse;
        // It looks often, so that a new interval applies soon. An object store charges for each
        // look.
        long seconds = warehouse.root().files().isObjectStore() ? 30 : 1;
        var unused =
                timer.scheduleWithFixedDelay(
                        Activity.delegated(this::tick), seconds, seconds, TimeUnit.SECONDS);
    }

    /** Runs until all who started it have closed their lease. The last waits for its merges. */
    public static Lease start(Warehouse warehouse) {
        Caretaker caretaker;
        synchronized (RUNNING) {
            caretaker =
                    RUNNING.computeIfAbsent(
                            warehouse.root().identity(), root -> new Caretaker(warehouse));
            caretaker.users++;
        }
        AtomicBoolean open = new AtomicBoolean(true);
        return () -> {
            if (open.getAndSet(false) && caretaker.leave()) {
                caretaker.stop();
            }
        };
    }

    static Optional<Caretaker> of(Warehouse warehouse) {
        synchronized (RUNNING) {
            return Optional.ofNullable(RUNNING.get(warehouse.root().identity()));
        }
    }

    Warehouse warehouse() {
        return warehouse;
    }

    void later(Runnable work) {
        merges.execute(Activity.delegated(work));
    }

    void noteChange() {
        changed = true;
    }

    private void tick() {
        long waited = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - lastRoundNanos);
        if (waited >= intervalSeconds()) {
            lastRoundNanos = System.nanoTime();
            warehouse.upkeep().round(timer::isShutdown);
        }
    }

    private long intervalSeconds() {
        try {
            return warehouse.settings().number(Setting.DYNAMIC_PARTITION_CHECK_INTERVAL_SECONDS);
        } catch (UserError | UncheckedIOException unreadable) {
            // Statements report it, and no round could work until the file can be read.
            return Long.MAX_VALUE;
        }
    }

    private boolean leave() {
        synchronized (RUNNING) {
            return --users == 0 && RUNNING.remove(warehouse.root().identity(), this);
        }
    }

    private void stop() {
        timer.shutdown();
        merges.shutdown();
        try {
            merges.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
            timer.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return;
        }
        if (changed) {
            warehouse.upkeep().sweep();
            Upkeep.quietly("clean up", this::cleanSome);
        }
    }

    private void cleanSome() {
        List<Table> tables = new ArrayList<>(warehouse.storedTables());
        Collections.shuffle(tables);
        tables.stream()
                .limit(TABLES_AT_EXIT)
                .forEach(table -> warehouse.upkeep().clean(table, Upkeep.SNAPSHOTS_PER_COMMIT));
    }
}
