package dev.mullion.cli.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.cli.Session;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When a streaming window puts rows out, what it keeps, and what it reports. */
class StreamWindowTest {
    private static final String TABLE =
            "(g STRING, ts TIMESTAMP(3), v INT, arrived AS PROCTIME(), WATERMARK FOR ts AS SOURCE_WATERMARK()) WITH (";
    private static final String LEAD =
            "SELECT g, ts, lead(v) OVER (PARTITION BY g ORDER BY ts) AS later FROM t";

    @TempDir Path warehouse;
    @TempDir Path savepoints;

    @Test
    void putsARowOutWhenTheWatermarkClosesItsFrame() throws Exception {
        try (ScriptedJob job =
                start(
                        "SELECT v, sum(v) OVER (ORDER BY ts RANGE BETWEEN CURRENT ROW AND INTERVAL 2 SECOND FOLLOWING) FROM t")) {
            job.feed(
                    List.of(
                            row("a", 2, 20),
                            row("a", 1, 10),
                            new Watermark(2999),
                            Duration.ofMillis(30),
                            row("a", 3, 1),
                            mark(3)));
            assertThat(job.next(1)).containsExactly("+I[10, 31]");
            job.feed(List.of(mark(4)));
            assertThat(job.next(1)).containsExactly("+I[20, 21]");
            assertThat(job.end()).hasToString("[+I[1, 1]]");
        }
    }

    @Test
    void holdsTheWatermarkBackForARowThatWaitsAlsoAfterARestore() throws Exception {
        String query =
                "SELECT count(*), sum(later) FROM TABLE(TUMBLE(("
                        + LEAD
                        + "), DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end";
        String savepoint;
        try (ScriptedJob job = start(query, "parallelism.default", "3")) {
            job.awaitStart(savepoints);
            job.feed(
                    List.of(
                            row("a", 1, 1),
                            row("b", 2, 2),
                            row("a", 11, 4),
                            mark(30),
                            ScriptConnector.IDLE,
                            Duration.ofMillis(50)));
            savepoint = job.stop(savepoints);
            assertThat(job.unread()).isEmpty();
        }
        try (ScriptedJob job = start(query, "execution.state-recovery.path", savepoint)) {
            job.feed(List.of(mark(31), Duration.ofMillis(50), row("b", 40, 8), mark(40)));
            assertThat(job.next(1)).containsExactly("+I[2, 12]");
        }
    }

    @Test
    void stopsWaitingForAQuietKeyAfterTheTimeout() throws Exception {
        try (ScriptedJob job =
                start(
                        "SELECT g, later FROM (" + LEAD + ") led",
                        "mullion.window.stream-timeout",
                        "5 s")) {
            job.feed(List.of(row("a", 1, 1), row("a", 4, 2), mark(8)));
            assertThat(job.next(1)).containsExactly("+I[a, 2]");
            job.feed(List.of(mark(9)));
            assertThat(job.next(1)).containsExactly("+I[a, null]");
        }
    }

    @Test
    void logsLateRowsAlsoAfterARestore() throws Exception {
        String query = "SELECT v, row_number() OVER (ORDER BY ts) FROM t";
        String savepoint;
        try (ScriptedJob job = start(query)) {
            job.feed(List.of(row("a", 1, 1), mark(5)));
            assertThat(job.next(1)).containsExactly("+I[1, 1]");
            savepoint = job.stop(savepoints);
        }
        PrintStream before = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
        try (ScriptedJob job = start(query, "execution.state-recovery.path", savepoint)) {
            job.feed(
                    List.of(
                            row("a", 5, 2),
                            row("a", 6, 3),
                            mark(7),
                            row("a", 7, 4),
                            row("a", 8, 5)));
            assertThat(job.end()).hasToString("[+I[3, 2], +I[5, 3]]");
        } finally {
            System.setErr(before);
        }
        assertThat(log.toString(StandardCharsets.UTF_8))
                .contains("dropped 1 late row(s), 1 so far", "1970-01-01 00:00:05.000", "2 so far");
    }

    @Test
    void followsTheOrderOfArrival() throws Exception {
        try (ScriptedJob job =
                start(
                        "SELECT v, sum(v) OVER w, rank() OVER w, lead(v) OVER w FROM t WINDOW w AS (PARTITION BY g ORDER BY arrived)")) {
            job.feed(List.of(row("a", 9, 1), row("a", 1, 2), row("a", 5, 4)));
            assertThat(job.next(2)).containsExactly("+I[1, 1, 1, 2]", "+I[2, 3, 2, 4]");
            assertThat(job.end()).hasToString("[+I[4, 7, 3, null]]");
        }
        try (ScriptedJob job =
                start(
                        "SELECT count(*) OVER (ORDER BY arrived RANGE BETWEEN INTERVAL 20000 MICROSECOND PRECEDING AND INTERVAL 20000 MICROSECOND FOLLOWING) FROM t")) {
            for (int i = 0; i < 2; i++) {
                job.feed(List.of(row("a", 1, 1)));
                assertThat(job.next(1)).containsExactly("+I[1]");
            }
        }
    }

    @Test
    void sendsOnlyTheRowsThatChange() throws Exception {
        try (ScriptedJob job =
                start("SELECT v, rank() OVER (ORDER BY v DESC) AS r FROM t QUALIFY r <= 3")) {
            job.feed(List.of(row("a", 1, 30)));
            assertThat(job.next(1)).containsExactly("+I[30, 1]");
            job.feed(List.of(row("a", 1, 10)));
            assertThat(job.next(1)).containsExactly("+I[10, 2]");
            job.feed(List.of(row("a", 1, 20)));
            assertThat(job.next(3)).containsExactly("-U[10, 2]", "+U[10, 3]", "+I[20, 2]");
            job.feed(List.of(row("a", 1, 5), row("a", 1, 20)));
            assertThat(job.end()).hasToString("[-D[10, 3], +I[20, 2]]");
        }
    }

    @Test
    void keepsNoMoreAfterTenTimesTheRows() throws Exception {
        String query =
                """
                SELECT sum(v) OVER w, rank() OVER w, lag(v, 3) IGNORE NULLS OVER w, first_value(v) OVER w, lead(v) OVER w,
                  count(DISTINCT v % 9) OVER w, ndv(v % 9) OVER w,
                  count(DISTINCT v) FILTER (WHERE v < 9) OVER w, percentile(v, 0.5) FILTER (WHERE v < 9) OVER w,
                  max(v) OVER (w RANGE INTERVAL 30 SECOND PRECEDING), passing
                FROM (SELECT *, count(*) OVER (PARTITION BY v ORDER BY ts RANGE INTERVAL 9 SECOND PRECEDING) AS passing FROM t) counted
                WINDOW w AS (PARTITION BY g ORDER BY ts)""";
        assertThat(savedBytes(query, 20_000, 19_995))
                .isLessThan(savedBytes(query, 2000, 1995) + 500);
    }

    @Test
    void keepsOnlyTheTopRows() throws Exception {
        String query =
                "SELECT v FROM t QUALIFY row_number() OVER (PARTITION BY g ORDER BY v) <= 2000";
        assertThat(savedBytes(query, 10_000, 10_000))
                .isGreaterThan(savedBytes(query.replace("2000", "2"), 10_000, 10) + 10_000);
    }

    @Test
    void worksThroughABacklogThatIsLargerThanAPartitionMayBe() throws Exception {
        List<Object> events = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) {
            events.add(row("a", i * 7919 % 20_000, i * 7919 % 20_000));
            if (i % 200 == 0) {
                events.add(Duration.ofMillis(2));
            }
        }
        String query = "SELECT v, row_number() OVER (ORDER BY ts) - 1 - v FROM t";
        try (ScriptedJob job = start(query, "mullion.window.stream-partition-size", "256 kb")) {
            job.feed(events);
            assertThat(job.end()).hasSize(20_000).allMatch(row -> row.<Long>getFieldAs(1) == 0);
        }
        try (ScriptedJob job =
                start(
                        query.replace("BY ts", "BY v"),
                        "mullion.window.stream-partition-size",
                        "256 kb")) {
            ScriptConnector.INPUT.addAll(events);
            assertThatThrownBy(job::end)
                    .hasStackTraceContaining(
                            "more than the 256 KB that it may take in memory. Add a column to PARTITION BY");
        }
    }

    @Test
    void worksThroughBundlesThatAllBeginAtOneTime() throws Exception {
        List<Object> events = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) {
            events.add(row("a", i % 50, i % 50));
            if (i % 200 == 0) {
                events.add(Duration.ofMillis(2));
            }
        }
        String query = "SELECT v, count(*) OVER (ORDER BY ts) - 400 * (v + 1) FROM t";
        try (ScriptedJob job = start(query, "mullion.window.stream-partition-size", "128 kb")) {
            job.feed(events);
            assertThat(job.end()).hasSize(20_000).allMatch(row -> row.<Long>getFieldAs(1) == 0);
        }
    }

    @Test
    void catchesUpWithResultsThatAreLarge() throws Exception {
        String query =
                """
                SELECT length(hll_to_base64(hll_union(hll_hash(v)) OVER w)), v,
                  count(*) OVER (w RANGE BETWEEN UNBOUNDED PRECEDING AND INTERVAL 1 SECOND FOLLOWING)
                FROM t WINDOW w AS (ORDER BY ts)""";
        int rows = 24_000;
        try (ScriptedJob job = start(query)) {
            job.feed(
                    IntStream.range(0, rows)
                            .map(i -> rows - 1 - i)
                            .mapToObj(v -> row("a", v, v))
                            .toList());
            assertThat(job.end())
                    .hasSize(rows)
                    .anyMatch(row -> row.<Number>getFieldAs(0).intValue() > 16_000)
                    .allMatch(
                            row ->
                                    row.<Long>getFieldAs(2)
                                            == Math.min(rows, row.<Integer>getFieldAs(1) + 2));
        }
    }

    @Test
    void refusesTheStateOfAnotherWindow() throws Exception {
        String savepoint;
        try (ScriptedJob job = start("SELECT sum(v) OVER (ORDER BY ts) FROM t")) {
            job.feed(List.of(row("a", 1, 1), mark(1)));
            job.next(1);
            savepoint = job.stop(savepoints);
        }
        try (ScriptedJob job =
                start(
                        "SELECT count(v) OVER (ORDER BY ts) FROM t",
                        "execution.state-recovery.path",
                        savepoint)) {
            assertThatThrownBy(job::end)
                    .hasStackTraceContaining("The savepoint holds the state of another window");
        }
    }

    @Test
    void refusesToBeCompiled() {
        try (Session session = Session.open(warehouse)) {
            session.execute("SET 'execution.runtime-mode' = 'streaming'");
            session.execute("CREATE TEMPORARY TABLE t (v BIGINT) WITH ('connector' = 'script')");
            String compile =
                    "COMPILE PLAN '"
                            + savepoints.resolve("plan.json")
                            + "' FOR INSERT INTO t SELECT RANK() OVER (ORDER BY v) FROM t";
            assertThatThrownBy(() -> session.execute(compile))
                    .hasMessageContaining("window functions cannot be compiled");
        }
    }

    /** The size of a savepoint that is taken once so many changes have come. */
    private long savedBytes(String query, int rows, int changes) throws Exception {
        List<Object> events = new ArrayList<>();
        IntStream.range(0, rows).forEach(i -> events.add(row("g" + i % 5, i, i)));
        events.add(mark(rows));
        try (ScriptedJob job = start(query)) {
            job.feed(events);
            job.next(changes);
            return FileUtils.sizeOfDirectory(Path.of(URI.create(job.stop(savepoints))).toFile());
        }
    }

    private ScriptedJob start(String query) {
        return start(query, "parallelism.default", "2");
    }

    private ScriptedJob start(String query, String key, String value) {
        return new ScriptedJob(warehouse, TABLE, query, Map.of(key, value));
    }

    private static Row row(String key, int second, int value) {
        return Row.of(key, LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC), value);
    }

    private static Watermark mark(int second) {
        return new Watermark(second * 1000L);
    }
}
