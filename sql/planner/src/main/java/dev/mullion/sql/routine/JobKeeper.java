package dev.mullion.sql.routine;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.kafka.ClientSettings;
import dev.mullion.connector.kafka.Topic;
import dev.mullion.sql.parse.Positions;
import dev.mullion.store.routine.Progress;
import dev.mullion.store.routine.RoutineJob;
import dev.mullion.store.routine.RoutineJobs;
import dev.mullion.store.routine.Run;
import dev.mullion.store.table.TableMetadata;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one job running until it is paused, changed or ended. Whatever goes wrong, the remedy is
 * the same: a new run from the offsets in the table.
 */
final class JobKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(JobKeeper.class);
    private static final Duration TOPIC_CHECKS = Duration.ofSeconds(1);
    private static final long LONGEST_WAIT_SECONDS = 16;
    private static final long CANCEL_SECONDS = 30;

    private final RoutineJobs jobs;
    private final RoutineJob job;
    private final ClientSettings client;
    private final Supplier<StreamExecutionEnvironment> environments;
    private final Duration poll;
    private final CountDownLatch leaving = new CountDownLatch(1);

    /** The runs in a row that have failed without loading anything. */
    private int failures;

    JobKeeper(
            RoutineJobs jobs,
            RoutineJob job,
            Supplier<StreamExecutionEnvironment> environments,
            Duration poll) {
        this.jobs = jobs;
        this.job = job;
        this.environments = environments;
        this.poll = poll;
        client = SourceProperties.client(job.definition().source());
    }

    /** Makes {@link #keep} return soon. */
    void leave() {
        leaving.countDown();
    }

    void keep() throws InterruptedException {
        while (isWanted() && !jobs.progress(job).awaitsResume()) {
            try (Topic topic = new Topic(client, job.definition().source().topic())) {
                runOnce(topic);
            } catch (Topic.Unavailable outage) {
                retryLater(String.valueOf(outage.getMessage()), 1);
            } catch (UserError mistake) {
                if (mistake.getCause() instanceof IOException) {
                    afterFailure(mistake);
                } else {
                    pause(Positions.unplaced(mistake), false);
                }
            } catch (InterruptedException e) {
                throw e;
            } catch (Exception | LinkageError failure) {
                afterFailure(failure);
            }
        }
    }

    private void runOnce(Topic topic) throws Exception {
        Progress.Position stored = jobs.progress(job).position();
        Progress.Position start =
                new Positioning(job.definition().source(), topic, true).from(stored);
        topic.checkHas(start.offsets());
        CompiledJob compiled =
                CompiledJob.of(
                        job.definition(),
                        new Clauses(job.definition().clauses()),
                        jobs.warehouse(),
                        jobs.tableName(job).orElseThrow());
        Run run =
                new Run(
                        job.key(),
                        UUID.randomUUID().toString(),
                        compiled.tolerance(),
                        compiled.columns());
        StreamExecutionEnvironment flink = environments.get();
        compiled.load().addTo(flink, compiled.plan(), run, start);
        Progress.Runner runner =
                new Progress.Runner(
                        run.id(),
                        flink.getParallelism(),
                        jobs.warehouse().clock().millis(),
                        ManagementFactory.getRuntimeMXBean().getName());
        Progress claimed =
                jobs.editProgress(
                        job,
                        now ->
                                now.awaitsResume() || !Objects.equals(now.position(), stored)
                                        ? now
                                        : now.at(start).runBy(runner));
        if (claimed.isRunBy(run)) {
            launch(flink, topic, run, start);
        }
    }

    private void launch(
            StreamExecutionEnvironment flink, Topic topic, Run run, Progress.Position start)
            throws InterruptedException {
        try {
            JobClient running =
                    flink.executeAsync(
                            "Routine Load %s.%s".formatted(job.table().database(), job.name()));
            CompletableFuture<?> result = running.getJobExecutionResult();
            try {
                watch(result, topic, run, start);
            } finally {
                cancel(running, result);
            }
        } catch (Topic.Unavailable | InterruptedException e) {
            throw e;
        } catch (Exception failure) {
            afterFailure(failure);
        }
    }

    /** Returns when the run should give way to another, and throws if it fails. */
    private void watch(CompletableFuture<?> result, Topic topic, Run run, Progress.Position start)
            throws Exception {
        Progress.Position published = null;
        long topicCheck = System.nanoTime();
        while (!leaving.await(poll.toMillis(), TimeUnit.MILLISECONDS) && isWanted()) {
            TableMetadata table = jobs.table(job);
            Progress progress = table.progress().getOrDefault(job.key(), Progress.NONE);
            if (!progress.isRunBy(run) || run.missesColumnsOf(table)) {
                return;
            }
            if (result.isDone()) {
                result.get();
                return;
            }
            Progress.Position position = Objects.requireNonNull(progress.position());
            failures = position.equals(start) ? failures : 0;
            if (!position.equals(published)) {
                client.group().ifPresent(group -> topic.publish(group, position.offsets()));
                published = position;
            }
            if (System.nanoTime() - topicCheck >= TOPIC_CHECKS.toNanos()) {
                Topic.Description now = topic.describe();
                if (!now.id().equals(start.topicId())
                        || !start.offsets()
                                .keySet()
                                .containsAll(
                                        Positioning.partitions(job.definition().source(), now))) {
                    return;
                }
                topicCheck = System.nanoTime();
            }
        }
    }

    /** The first failure is tried again at once: the next run's checks may know its cause. */
    private void afterFailure(Throwable failure) throws InterruptedException {
        String reason =
                UserError.within(failure)
                        .map(Throwable::getMessage)
                        .orElseGet(() -> client.explain(failure));
        LOG.warn("The Routine Load '{}' failed: {}", job.name(), reason);
        if (failures++ > 0) {
            retryLater(reason, Math.min(LONGEST_WAIT_SECONDS, 1L << Math.min(failures, Byte.SIZE)));
        }
    }

    /** A RESUME ends the wait. */
    private void retryLater(String reason, long seconds) throws InterruptedException {
        pause(reason + " The job resumes by itself.", true);
        long until = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        while (!leaving.await(poll.toMillis(), TimeUnit.MILLISECONDS)
                && System.nanoTime() - until < 0
                && isWanted()) {
            if (jobs.progress(job).pause() == null) {
                return;
            }
        }
    }

    private void pause(String reason, boolean retrying) {
        if (!isWanted()) {
            return;
        }
        Progress.Pause pause =
                new Progress.Pause(reason, jobs.warehouse().clock().millis(), retrying);
        jobs.editProgress(
                job,
                now -> now.awaitsResume() || reason.equals(reason(now)) ? now : now.paused(pause));
    }

    private boolean isWanted() {
        return leaving.getCount() > 0 && jobs.isCurrent(job) && jobs.tableName(job).isPresent();
    }

    private static @Nullable String reason(Progress progress) {
        return Optional.ofNullable(progress.pause()).map(Progress.Pause::reason).orElse(null);
    }

    /** A run that cannot be reached does no harm: it can commit nothing once it is superseded. */
    private static void cancel(JobClient running, CompletableFuture<?> result) {
        var unused = running.cancel();
        result.handle((done, failure) -> true)
                .completeOnTimeout(false, CANCEL_SECONDS, TimeUnit.SECONDS)
                .join();
    }
}
