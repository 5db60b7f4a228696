package dev.mullion.cli.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.cli.Session;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.table.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.table.functions.ScalarFunction;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A stream's position and its aggregates outlast restarts, savepoints and a change of parallelism.
 */
class StreamRecoveryTest {
    private static final String TOTALS =
            "SELECT k % 3, count(*), sum(v), bitmap_union_count(to_bitmap(v)), median(v) FROM t GROUP BY 1";

    @TempDir Path warehouse;
    @TempDir Path savepoints;
    private Session writer;

    /**
     * Takes a millisecond for some rows, so that checkpoints fall within a commit, and fails twice.
     */
    public static final class Trip extends ScalarFunction {
        static final AtomicInteger CALLS = new AtomicInteger();

        public Long eval(Long value) throws InterruptedException {
            int call = CALLS.incrementAndGet();
            if (call % 200 == 0) {
                Thread.sleep(1);
            }
            if (call == 40_000 || call == 110_000) {
                throw new IllegalStateException("A fault that passes.");
            }
            return value;
        }

        @Override
        public boolean isDeterministic() {
            return false;
        }
    }

    @BeforeEach
    void open() {
        writer = Session.open(warehouse);
    }

    @AfterEach
    void close() {
        writer.close();
    }

    @Test
    void aRestartRepeatsNoChange() {
        writer.execute("CREATE TABLE t (k BIGINT, v BIGINT) DISTRIBUTED BY HASH (k) BUCKETS 2");
        writer.execute("INSERT INTO t SELECT number, number FROM numbers('number' = '100000')");
        Session reader = Session.open(warehouse);
        reader.tableEnvironment().createTemporarySystemFunction("trip", Trip.class);
        try (Follower stream =
                new Follower(
                        reader,
                        "SET 'restart-strategy.type' = 'fixed-delay', 'restart-strategy.fixed-delay.attempts' = '2', 'restart-strategy.fixed-delay.delay' = '10 ms', 'execution.checkpointing.interval' = '30 ms'",
                        "SELECT trip(k) FROM t")) {
            writer.execute(
                    "INSERT INTO t SELECT number + 100000, 0 FROM numbers('number' = '20000')");
            assertThat(new HashSet<>(stream.next(120_000))).hasSize(120_000);
            writer.execute("INSERT INTO t VALUES (-1, 0)");
            assertThat(stream.next(1)).containsExactly("+I -1");
            assertThat(Trip.CALLS).hasValueGreaterThan(120_002);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hashmap", "rocksdb"})
    void groupsOutlastSavepointsAndRescaling(String backend) throws Exception {
        writer.execute(
                "CREATE TABLE t (k BIGINT, v BIGINT) UNIQUE KEY (k) DISTRIBUTED BY HASH (k) BUCKETS 4");
        writer.execute(
                "CREATE TABLE totals (g BIGINT, n BIGINT, s BIGINT, d BIGINT, m DOUBLE) UNIQUE KEY (g)");
        String savepoint = null;
        for (int workers : List.of(2, 3, 1)) {
            writer.execute(
                    "INSERT INTO t SELECT number * %1$d, number %% (50 * %1$d) FROM numbers('number' = '2000')"
                            .formatted(workers));
            writer.execute("DELETE FROM t WHERE v = " + workers);
            try (Session session = streaming(backend, workers, savepoint)) {
                JobClient job = start(session, "INSERT INTO totals " + TOTALS);
                awaitRows(job, "SELECT * FROM totals ORDER BY 1", TOTALS + " ORDER BY 1");
                savepoint = stop(job);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hashmap", "rocksdb"})
    void timeWindowsOutlastSavepointsAndRescaling(String backend) throws Exception {
        writer.execute("CREATE TABLE t (g INT, ts DATETIME(3), uid BIGINT)");
        writer.execute("CREATE TABLE hops (g INT, until DATETIME(3), users BIGINT)");
        String windows =
                "SELECT g, window_end, bitmap_union_count(to_bitmap(uid)) FROM HOP(TABLE %s, DESCRIPTOR(ts), INTERVAL 1 MINUTE, INTERVAL 3 MINUTE) GROUP BY g, window_start, window_end";
        String savepoint = null;
        for (int minute = 1; minute <= 3; minute++) {
            writer.execute(
                    "INSERT INTO t SELECT number %% 4, '2026-01-01 00:0%d:30', number * %1$d FROM numbers('number' = '3000')"
                            .formatted(minute));
            writer.execute(
                    "INSERT INTO t VALUES (0, '2026-01-01 00:0%d:01', 0)".formatted(minute + 1));
            try (Session session = streaming(backend, minute % 2 + 2, savepoint)) {
                session.execute("DELETE FROM t WHERE uid = 1 AND g = 3");
                session.execute("CREATE TEMPORARY TABLE e (WATERMARK FOR ts AS ts) LIKE t");
                JobClient job = start(session, "INSERT INTO hops " + windows.formatted("e"));
                awaitRows(
                        job,
                        "SELECT * FROM hops ORDER BY 1, 2",
                        windows.formatted("t")
                                + " HAVING minute(window_end) <= "
                                + (minute + 1)
                                + " ORDER BY 1, 2");
                savepoint = stop(job);
            }
        }
    }

    @Test
    void aPositionThatWasCleanedUpIsRefused() throws Exception {
        writer.execute("CREATE TABLE t (k INT)");
        writer.execute("CREATE TABLE copy (k INT)");
        writer.execute("INSERT INTO t VALUES (1)");
        String savepoint;
        try (Session session = streaming("hashmap", 1, null)) {
            JobClient job = start(session, "INSERT INTO copy SELECT * FROM t");
            awaitRows(job, "SELECT * FROM copy", "SELECT * FROM t");
            savepoint = stop(job);
        }
        writer.execute("INSERT INTO t VALUES (2)");
        Table table = Warehouse.open(warehouse.toString()).table(new TableName("default", "t"));
        Files.delete(Path.of(table.directory().resolve("snapshot/snapshot-2").toString()));
        try (Session session = streaming("hashmap", 1, savepoint)) {
            assertThatThrownBy(
                            () ->
                                    start(session, "INSERT INTO copy SELECT * FROM t")
                                            .getJobExecutionResult()
                                            .get())
                    .hasStackTraceContaining("snapshot 2, has been cleaned up");
        }
    }

    private Session streaming(String backend, int workers, @Nullable String savepoint) {
        Session session = Session.open(warehouse);
        session.execute(Follower.STREAMING);
        session.execute(
                "SET 'state.backend.type' = '%s', parallel_pipeline_task_num = %d, 'execution.checkpointing.interval' = '100 ms'"
                        .formatted(backend, workers));
        if (savepoint != null) {
            session.execute("SET 'execution.state-recovery.path' = '" + savepoint + "'");
        }
        return session;
    }

    private static JobClient start(Session session, String insert) {
        return session.tableEnvironment().executeSql(insert).getJobClient().orElseThrow();
    }

    private String stop(JobClient job) throws Exception {
        return job.stopWithSavepoint(
                        false, savepoints.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
    }

    private void awaitRows(JobClient job, String query, String expected) throws Exception {
        var rows = writer.execute(expected).rows();
        var outcome = job.getJobExecutionResult();
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        while (!writer.execute(query).rows().equals(rows) && System.nanoTime() < deadline) {
            outcome.getNow(null);
            Thread.sleep(50);
        }
        assertThat(writer.execute(query).rows()).isNotEmpty().isEqualTo(rows);
    }
}
