package dev.mullion.cli.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.Session;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.types.Row;

/** A streaming query over the {@link ScriptConnector}'s table {@code t}. One runs at a time. */
final class ScriptedJob implements AutoCloseable {
    private static final long PATIENCE_SECONDS = 60;

    private final Session session;
    private final JobClient job;

    /**
     * @param table what follows the table's name, up to its last option
     */
    ScriptedJob(Path warehouse, String table, String query, Map<String, String> settings) {
        ScriptConnector.INPUT.clear();
        ScriptConnector.OUTPUT.clear();
        session = Session.open(warehouse);
        session.execute("SET 'execution.runtime-mode' = 'streaming'");
        session.execute(
                "SET 'mullion.window.stream-interval' = '1 ms', 'execution.buffer-timeout.interval' = '1 ms'");
        settings.forEach((key, value) -> session.execute("SET '" + key + "' = '" + value + "'"));
        session.execute("CREATE TEMPORARY TABLE t " + table + " 'connector' = 'script')");
        session.tableEnvironment()
                .createTemporarySystemFunction("trail", WindowUdafTest.Retracting.class);
        job =
                session.tableEnvironment()
                        .sqlQuery(query)
                        .executeInsert(TableDescriptor.forConnector("script").build())
                        .getJobClient()
                        .orElseThrow();
    }

    static Watermark watermark(LocalDateTime time) {
        return new Watermark(time.toInstant(ZoneOffset.UTC).toEpochMilli());
    }

    /** Returns once the source has sent the events. */
    void feed(List<?> events) throws Exception {
        CountDownLatch reached = new CountDownLatch(1);
        ScriptConnector.INPUT.addAll(events);
        ScriptConnector.INPUT.add(reached);
        var unused =
                job.getJobExecutionResult().whenComplete((result, failure) -> reached.countDown());
        assertThat(reached.await(PATIENCE_SECONDS, TimeUnit.SECONDS)).isTrue();
        job.getJobExecutionResult().getNow(null);
    }

    /** Waits for the next changes. */
    List<String> next(int count) throws InterruptedException {
        List<String> changes = new ArrayList<>();
        while (changes.size() < count) {
            Row change = ScriptConnector.OUTPUT.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
            assertThat(change).as("a change after " + changes).isNotNull();
            changes.add(change.toString());
        }
        return changes;
    }

    /** Waits until all tasks run, which shows only in that a savepoint can be taken. */
    void awaitStart(Path folder) throws Exception {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (true) {
            try {
                job.triggerSavepoint(folder.toUri().toString(), SavepointFormatType.CANONICAL)
                        .get();
                return;
            } catch (ExecutionException notYet) {
                job.getJobExecutionResult().getNow(null);
                if (System.nanoTime() > deadline) {
                    throw notYet;
                }
                Thread.sleep(20);
            }
        }
    }

    /** Stops the job, and returns its savepoint. */
    String stop(Path folder) throws Exception {
        awaitStart(folder);
        String savepoint =
                job.stopWithSavepoint(
                                false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
                        .get();
        job.getJobExecutionResult().get();
        return savepoint;
    }

    /** Ends the input, and returns the changes that are not yet read. */
    List<Row> end() throws Exception {
        ScriptConnector.INPUT.add(ScriptConnector.END);
        job.getJobExecutionResult().get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        return unread();
    }

    List<Row> unread() {
        List<Row> changes = new ArrayList<>();
        ScriptConnector.OUTPUT.drainTo(changes);
        return changes;
    }

    @Override
    public void close() {
        job.cancel()
                .handle(
                        (none, ended) ->
                                job.getJobExecutionResult().handle((result, failure) -> 0).join())
                .join();
        session.close();
    }
}
