package dev.mullion.sql.routine;

import dev.mullion.store.Warehouse;
import dev.mullion.store.io.Daemons;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.lease.Posts;
import dev.mullion.store.routine.RoutineJob;
import dev.mullion.store.routine.RoutineJobs;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs those Routine Loads of a warehouse that no other process runs, until it is closed. */
public final class RoutineRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RoutineRunner.class);
    private static final Duration POLL = Duration.ofMillis(200);

    /** An object store charges for each look. */
    private static final Duration OBJECT_STORE_POLL = Duration.ofSeconds(3);

    /** A script that ends sooner would only start and stop the jobs that it finds. */
    private static final Duration STAND_IN_DELAY = Duration.ofSeconds(2);

    private static final long CLOSE_SECONDS = 5;

    private final RoutineJobs jobs;
    private final Posts posts;
    private final Supplier<StreamExecutionEnvironment> environments;
    private final boolean server;
    private final Consumer<RoutineJob> onFirstStart;
    private final Duration poll;
    private final ScheduledThreadPoolExecutor timer = Daemons.scheduler("mullion-routine-loads");
    private final Map<Long, Kept> kept = new ConcurrentHashMap<>();
    private final Map<String, Long> complaintMinutes = new ConcurrentHashMap<>();
    private final Set<Long> announced = new HashSet<>();
    private Optional<Lease> duty = Optional.empty();

    private record Kept(JobKeeper keeper, CompletableFuture<Void> done) {}

    private RoutineRunner(
            Warehouse warehouse,
            Supplier<StreamExecutionEnvironment> environments,
            boolean server,
            Consumer<RoutineJob> onFirstStart) {
        jobs = new RoutineJobs(warehouse);
        posts = jobs.posts();
        this.environments = environments;
        this.server = server;
        this.onFirstStart = onFirstStart;
        poll = warehouse.root().files().isObjectStore() ? OBJECT_STORE_POLL : POLL;
    }

    /** For a process that is meant to stay. */
    public static RoutineRunner ofServer(
            Warehouse warehouse, Supplier<StreamExecutionEnvironment> environments) {
        RoutineRunner runner = new RoutineRunner(warehouse, environments, true, job -> {});
        runner.lookQuietly();
        return runner.lookingAfter(runner.poll);
    }

    /** For any other process. It runs jobs only while no server is there to. */
    public static RoutineRunner standingIn(
            Warehouse warehouse,
            Supplier<StreamExecutionEnvironment> environments,
            Consumer<RoutineJob> onFirstStart) {
        return new RoutineRunner(warehouse, environments, false, onFirstStart)
                .lookingAfter(STAND_IN_DELAY);
    }

    /** The next process goes on from the last commits. */
    @Override
    public void close() {
        synchronized (this) {
            timer.shutdown();
            duty.ifPresent(Lease::close);
        }
        kept.values().forEach(job -> job.keeper().leave());
        CompletableFuture.allOf(
                        kept.values().stream().map(Kept::done).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, CLOSE_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    private RoutineRunner lookingAfter(Duration delay) {
        var unused =
                timer.scheduleWithFixedDelay(
                        this::lookQuietly,
                        delay.toMillis(),
                        poll.toMillis(),
                        TimeUnit.MILLISECONDS);
        return this;
    }

    /** What cannot be read now is tried again, and statements report it. */
    private synchronized void lookQuietly() {
        try {
            if (!timer.isShutdown()) {
                look();
            }
        } catch (RuntimeException unreadable) {
            complain("look for Routine Loads", unreadable);
        }
    }

    /** The next look, a moment later, is likely to fail in the same way. */
    private void complain(String what, Exception failure) {
        long minute = TimeUnit.NANOSECONDS.toMinutes(System.nanoTime());
        if (!Objects.equals(complaintMinutes.put(what, minute), minute)) {
            LOG.warn("Cannot {}: {}", what, failure.getMessage());
            LOG.debug("The cause:", failure);
        }
    }

    private void look() {
        if (server && duty.isEmpty()) {
            jobs.prepare();
            duty = posts.goOnDuty();
        }
        var live = jobs.all().stream().filter(job -> job.end() == null).toList();
        if (!server && !live.isEmpty() && posts.isAnyoneOnDuty()) {
            kept.values().forEach(job -> job.keeper().leave());
            return;
        }
        for (RoutineJob job : live) {
            try {
                if (!kept.containsKey(job.id()) && !jobs.progress(job).awaitsResume()) {
                    posts.take(job.id()).ifPresent(post -> start(job, post));
                }
            } catch (RuntimeException unreadable) {
                complain("start '" + job.name() + "'", unreadable);
            }
        }
    }

    private void start(RoutineJob job, Lease post) {
        Kept entry =
                new Kept(new JobKeeper(jobs, job, environments, poll), new CompletableFuture<>());
        kept.put(job.id(), entry);
        Thread thread =
                new Thread(() -> keep(job, entry, post), "mullion-routine-load-" + job.id());
        thread.setDaemon(true);
        thread.start();
        if (announced.add(job.id())) {
            onFirstStart.accept(job);
        }
    }

    private void keep(RoutineJob job, Kept entry, Lease post) {
        try (post) {
            entry.keeper().keep();
        } catch (InterruptedException | RuntimeException failure) {
            complain("keep '" + job.name() + "' running", failure);
        } finally {
            kept.remove(job.id());
            entry.done().complete(null);
        }
    }
}
