package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.connector.broker.KafkaBroker;
import dev.mullion.store.activity.Count;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Metrics, logs and progress, as real processes show them. */
class OperatingTest {
    private static final Duration DEADLINE =
            Duration.ofSeconds(Long.getLong("operating.wait", 180));
    private static final String SCRIPT =
            """
            CREATE TABLE t (k INT, v INT) PARTITION BY RANGE (k) (
                PARTITION low VALUES LESS THAN (100), PARTITION mid VALUES LESS THAN (200))
                DISTRIBUTED BY HASH (k) BUCKETS 1;
            ALTER TABLE t ADD PARTITION high VALUES LESS THAN (300);
            ALTER TABLE t DROP PARTITION mid FORCE;
            INSERT INTO t VALUES (1, 1), (2, 2);
            SET enable_insert_strict = false;
            INSERT INTO t VALUES (3, 3), (900, 9);
            ADMIN COMPACT TABLE t;
            CREATE TABLE gone AS SELECT k FROM t;
            DROP TABLE gone;
            CREATE USER ann IDENTIFIED BY 'hush1';
            CREATE TABLE far (k INT) WITH ('connector' = 'blackhole', 'secret-key' = 'hush2');
            SELECT absent
              FROM t;
            SET 'mullion.block.heap-size' = '32kb';
            SET 'mullion.block.buffer-size' = '0kb';
            SELECT max(r) FROM (
                SELECT rank() OVER (ORDER BY number DESC) AS r FROM numbers('number' = '50000')) x;
            CREATE TABLE fed (k INT) DISTRIBUTED BY HASH (k) BUCKETS 1;
            CREATE ROUTINE LOAD feed ON fed WHERE k > 1 PROPERTIES ('max_batch_interval' = '1')
                FROM KAFKA ('kafka_broker_list' = '%s', 'kafka_topic' = '%s',
                    'property.kafka_default_offsets' = 'OFFSET_BEGINNING');
            CREATE TABLE copy (k INT) DISTRIBUTED BY HASH (k) BUCKETS 1;
            SET 'execution.runtime-mode' = 'streaming';
            INSERT INTO copy SELECT k FROM t;
            """;

    private static final List<Process> STARTED = new ArrayList<>();

    @TempDir static Path folder;
    private static Process quiet;
    private static String log;

    @BeforeAll
    static void watchAProcess() throws Exception {
        KafkaBroker kafka = KafkaBroker.shared();
        String topic = UUID.randomUUID().toString();
        kafka.createTopic(topic, 1);
        kafka.send(topic, 0, "1", "2", "3", "four");
        quiet =
                start(
                        "quiet",
                        "",
                        "SELECT sum(number) AS s FROM numbers('number' = '5'); USE absent");
        Process watched =
                start(
                        "watched",
                        "info",
                        SCRIPT.formatted(kafka.address(), topic),
                        "--force",
                        "--progress=always",
                        "-Dmetrics.reporter.log.factory.class=org.apache.flink.metrics.slf4j.Slf4jReporterFactory",
                        "-Dmetrics.reporter.log.interval=300ms",
                        "-Dmetrics.reporter.log.filter.includes=*.mullion");
        log =
                awaitLog(
                        text ->
                                text.contains("jobmanager.mullion.loadRows: 11\n")
                                        && text.contains(", wrote 3\n")
                                        && reportFollows(
                                                text, "jobmanager.mullion.loadRows: 11\n"));
        watched.destroy();
    }

    @AfterAll
    static void stop() throws InterruptedException {
        for (Process process : STARTED) {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void aReporterShowsTheWorkOfTheProcess() {
        Map<String, Long> metrics = latest("jobmanager");
        assertThat(metrics)
                .containsEntry("loadSkippedRows", 1L)
                .containsEntry("compactionMerges", 1L)
                .containsEntry("compactionFailures", 0L)
                .containsEntry("partitionsCreated", 3L)
                .containsEntry("partitionsDropped", 1L)
                .containsEntry("livePartitions", 2L)
                .containsEntry("routineLoadRows", 2L)
                .containsEntry("routineLoadUnselectedRows", 1L)
                .containsEntry("routineLoadErrorRows", 1L)
                .containsEntry("routineLoadPauses", 1L)
                .containsEntry("scanRows", 50_003L)
                .containsEntry("scanPlannedRows", 50_003L);
        assertThat(metrics.get("loadCommits")).isBetween(5L, metrics.get("commits"));
        assertThat(metrics.get("liveFiles")).isBetween(3L, metrics.get("loadFiles") - 2);
        for (String name :
                List.of("loadBytes", "commitMillis", "compactionBytesRead", "spillBytes")) {
            assertThat(metrics.get(name)).as(name).isPositive();
        }
    }

    @Test
    void aCommitterShowsItsOwnShare() {
        assertThat(latest("copy.*Committer\\.0"))
                .containsEntry("loadRows", 3L)
                .containsEntry("loadCommits", 1L)
                .containsEntry("routineLoadRows", 0L);
    }

    @Test
    void infoTellsWhatHappenedWithoutSecretsOrStackTraces() {
        assertThat(log)
                .containsPattern("Ran in \\d+\\.\\d{3} s: ADMIN COMPACT TABLE t\n")
                .containsPattern("Failed in .*: SELECT absent FROM t -- .*absent")
                .containsPattern("Committed default.t as snapshot \\d+: 1 files added \\(2 rows")
                .contains(
                        "Compacted default.t",
                        "Created 1 partitions of default.t: high.",
                        "Dropped 1 partitions of default.t: mid.",
                        "CREATE USER <secret>",
                        "'secret-key' <secret>",
                        "Routine Load 1 ('feed') into default.fed is created",
                        "Routine Load 1 into default.fed is RUNNING",
                        "Routine Load 1 into default.fed is PAUSED")
                .doesNotContain("hush", "\tat ", "Dispatcher");
    }

    @Test
    void anOrdinarySessionPrintsOnlyResultsAndErrors() throws Exception {
        assertThat(quiet.waitFor(DEADLINE.toSeconds(), TimeUnit.SECONDS)).isTrue();
        assertThat(folder.resolve("quiet.out")).hasContent("s\n10\n");
        assertThat(folder.resolve("quiet.err")).content().startsWith("ERROR").hasLineCount(1);
    }

    @Test
    void theManualListsEveryMetric() throws IOException {
        assertThat(latest("jobmanager")).hasSize(Count.values().length + 2);
        assertThat(Files.readString(Path.of("../../docs/operating.md")))
                .contains(
                        latest("jobmanager").keySet().stream()
                                .map(name -> "`" + name + "`")
                                .toList());
    }

    /** A report is not taken at one instant, so only the next one is sure to be complete. */
    private static boolean reportFollows(String text, String line) {
        return text.substring(text.indexOf(line)).split("Finished metrics report", -1).length > 3;
    }

    private static Map<String, Long> latest(String scope) {
        Map<String, Long> values = new HashMap<>();
        Pattern.compile(scope + "\\.mullion\\.(\\w+): (\\d+)\n")
                .matcher(log)
                .results()
                .forEach(line -> values.put(line.group(1), Long.valueOf(line.group(2))));
        return values;
    }

    private static String awaitLog(Predicate<String> complete) throws Exception {
        long start = System.nanoTime();
        while (true) {
            String text = Files.readString(folder.resolve("watched.err"));
            if (complete.test(text)) {
                return text;
            }
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as(() -> text.substring(Math.max(0, text.length() - 20_000)))
                    .isLessThan(DEADLINE);
            Thread.sleep(200);
        }
    }

    private static Process start(String name, String level, String script, String... options)
            throws IOException {
        ProcessBuilder command =
                new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-Xmx600m",
                                "-XX:TieredStopAtLevel=1",
                                "-Djava.io.tmpdir=" + folder,
                                "-cp",
                                System.getProperty("java.class.path"),
                                Main.class.getName(),
                                "sql",
                                "--format=csv",
                                "--warehouse=" + folder.resolve(name))
                        .redirectOutput(folder.resolve(name + ".out").toFile())
                        .redirectError(folder.resolve(name + ".err").toFile());
        command.command().addAll(List.of(options));
        command.environment().put("MULLION_LOG_LEVEL", level);
        Process process = command.start();
        STARTED.add(process);
        try (Writer input = process.outputWriter()) {
            input.write(script);
        }
        return process;
    }
}
