package dev.mullion.benchmarks;

import dev.mullion.connector.broker.KafkaBroker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.TableEnvironment;

/** Kafka into an aggregate table, with a commit each second, beside stock Flink into Paimon. */
final class KafkaSuite {
    private static final int WARM_UP_SHARE = 10;

    private final Arena arena;
    private final KafkaBroker broker;
    private int tables;

    private interface Run {
        Timing into(String table, Clicks clicks) throws Exception;
    }

    private KafkaSuite(Arena arena, KafkaBroker broker) {
        this.arena = arena;
        this.broker = broker;
    }

    static void run(Arena arena, long rows) throws Exception {
        try (KafkaBroker broker = new KafkaBroker()) {
            KafkaSuite suite = new KafkaSuite(arena, broker);
            Report report = arena.report("Kafka into an aggregate table", true, "Mullion");
            for (String format : List.of("json", "csv")) {
                if (arena.wants(format)) {
                    suite.backlog(report, format, rows);
                }
            }
            report.targetOfEach("Flink", 2);
            if (arena.wants("delay")) {
                new SteadyClicks(arena, broker).delay(rows);
            }
            if (arena.options.minutes > 0) {
                new SteadyClicks(arena, broker).soak(arena.options.minutes);
            }
        }
    }

    /** From the statement that starts a job until the last row of a full topic has committed. */
    private void backlog(Report report, String format, long rows) throws Exception {
        try (Clicks warmUp = new Clicks(broker, "warm-" + format, format);
                Clicks clicks = new Clicks(broker, "clicks-" + format, format)) {
            warmUp.send(rows / WARM_UP_SHARE + 1);
            clicks.send(rows);
            List<Timing> timings = new ArrayList<>();
            timings.add(median(this::mullion, warmUp, clicks, arena.options.loadRuns()));
            StockFlink flink = arena.flink;
            if (flink != null) {
                timings.add(
                        median(
                                (table, topic) -> flink(flink, table, topic),
                                warmUp,
                                clicks,
                                arena.options.flinkRuns));
            }
            report.add(format, timings);
        }
    }

    private Timing median(Run run, Clicks warmUp, Clicks clicks, int runs) throws Exception {
        run.into("clicks" + tables++, warmUp);
        double[] seconds = new double[runs];
        List<Checksum> answers = new ArrayList<>(List.of(clicks.totals()));
        for (int at = 0; at < runs; at++) {
            Timing timing = run.into("clicks" + tables++, clicks);
            seconds[at] = timing.seconds();
            answers.addAll(timing.answers());
        }
        return new Timing(Timing.median(seconds), answers);
    }

    private Timing mullion(String table, Clicks clicks) throws Exception {
        arena.mullion.execute("CREATE TABLE " + table + " " + Clicks.TABLE);
        double seconds =
                Timing.seconds(
                        () -> {
                            clicks.loadInto(arena.mullion, table);
                            clicks.awaitLoaded(table);
                        });
        Checksum totals = arena.mullion.query(Clicks.TOTALS + table);
        arena.mullion.execute("DROP TABLE " + table + " FORCE");
        return new Timing(seconds, List.of(totals));
    }

    /** The job starts a local cluster, but ends with the topic and so waits for no checkpoint. */
    private Timing flink(StockFlink flink, String table, Clicks clicks) throws Exception {
        Map<String, String> settings = StockFlink.loopback();
        settings.put("execution.runtime-mode", "STREAMING");
        settings.put("execution.checkpointing.interval", "1s");
        settings.put("parallelism.default", "" + Runtime.getRuntime().availableProcessors());
        settings.put("pipeline.object-reuse", "true");
        settings.put("table.exec.sink.upsert-materialize", "NONE");
        TableEnvironment streams = StockFlink.onPaimon(settings, arena.folder);
        streams.executeSql(
                """
                CREATE TEMPORARY TABLE topic (shard INT, visited DATE, page STRING, millis BIGINT, serial BIGINT)
                WITH ('connector' = 'kafka', 'topic' = '%s', 'format' = '%s',
                  'properties.bootstrap.servers' = '%s', 'properties.max.poll.records' = '8192',
                  'properties.receive.buffer.bytes' = '-1',
                  'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset')"""
                        .formatted(clicks.topic, clicks.format, broker.address()));
        streams.executeSql(
                """
                CREATE TABLE %s (shard INT, visited DATE, page STRING, hits BIGINT, millis BIGINT,
                  newest BIGINT, PRIMARY KEY (%s) NOT ENFORCED)
                WITH ('bucket' = '2', 'bucket-key' = 'page', 'merge-engine' = 'aggregation',
                  'local-merge-buffer-size' = '64 mb',
                  'fields.hits.aggregate-function' = 'sum', 'fields.millis.aggregate-function' = 'sum',
                  'fields.newest.aggregate-function' = 'max')"""
                        .formatted(table, Clicks.KEY));
        String insert = "INSERT INTO %s SELECT shard, visited, page, 1, millis, serial FROM topic";
        double seconds = Timing.seconds(() -> streams.executeSql(insert.formatted(table)).await());

        return new Timing(seconds, List.of(flink.query(Clicks.TOTALS + table)));
    }
}
