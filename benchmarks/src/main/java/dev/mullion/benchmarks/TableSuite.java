package dev.mullion.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Queries that views answer, and loads into AGGREGATE tables. */
final class TableSuite {
    private static final String VISITS =
            """
        SELECT DATE '2031-01-01' + (hash(i, 'day') %% 100)::INT AS visited,
          'city-' || hash(hash(i * 5)) %% 500 AS city,
          (hash(hash(i * 3)) %% 20)::INT AS channel,
          (hash(hash(i), 'visitor') %% (1 + %1$d // 10))::BIGINT AS visitor,
          (CASE WHEN hash(hash(i * 7)) %% 20 > 0 THEN hash(hash(i * 11)) %% 10000 END)::INT AS amount
        FROM range(%1$d) numbers(i)
        """;
    private static final String COLUMNS =
            "(visited DATE, city VARCHAR(16), channel INT, visitor BIGINT, amount INT)";

    /** Stock Flink's sum of an INT wraps. */
    private static final String SUM = "sum(CAST(amount AS BIGINT))";

    private static final int BUCKETS = 8;
    private static final int MAX_LOAD_RUNS = 3;

    /**
     * @param keys the key columns with their types
     */
    private record Summary(String name, String keys, String rollupKey) {
        String names() {
            return keys.replaceAll(" [A-Z][^,]*", "");
        }
    }

    private final Arena arena;
    private final long rows;

    TableSuite(Arena arena, long rows) {
        this.arena = arena;
        this.rows = rows;
    }

    void run() throws Exception {
        Path file = arena.generate("visits", VISITS.formatted(rows));
        arena.mullion.execute(
                "CREATE TABLE visits "
                        + COLUMNS
                        + " DUPLICATE KEY(visited) DISTRIBUTED BY HASH(visitor) BUCKETS "
                        + BUCKETS);
        arena.mullion.load("visits", file);
        arena.mullion.compact("visits");
        if (arena.flink != null) {
            arena.flink.load("visits", COLUMNS, file);
        }
        loads();
        views();
        smallInserts();
    }

    private void loads() throws Exception {
        Report report =
                arena.report(
                        "Loads into an AGGREGATE table",
                        true,
                        "Mullion",
                        "With rollup",
                        "Compacted");
        for (Summary summary :
                List.of(
                        new Summary(
                                "load, 1 million keys",
                                "visited DATE, city VARCHAR(16), channel INT",
                                "city"),
                        new Summary(
                                "load, a key per 5 rows",
                                "visitor BIGINT, parity INT",
                                "parity"))) {
            if (arena.wants(summary.name())) {
                report.add(summary.name(), load(summary));
            }
        }
    }

    private List<Timing> load(Summary summary) throws Exception {
        String insert =
                "INSERT INTO summary SELECT "
                        + summary.names().replace("parity", "MOD(channel, 2)")
                        + ", amount, amount FROM visits";
        String check = "SELECT sum(CAST(total AS DOUBLE) * highest), count(*) FROM summary";
        String create =
                "CREATE TABLE summary (%s, total BIGINT SUM, highest INT MAX) AGGREGATE KEY(%2$s) DISTRIBUTED BY HASH(%2$s) BUCKETS %3$d"
                        .formatted(summary.keys(), summary.names(), BUCKETS);
        int runs = Math.min(arena.options.runs, MAX_LOAD_RUNS);
        double[][] seconds = new double[3][runs];
        List<Checksum> answers = new ArrayList<>();
        Mullion mullion = arena.mullion;
        for (int run = 0; run < runs; run++) {
            for (boolean rollup : List.of(false, true)) {
                mullion.execute(
                        create
                                + (rollup
                                        ? " ROLLUP (coarse (" + summary.rollupKey() + ", total))"
                                        : ""));
                seconds[rollup ? 1 : 0][run] = Timing.seconds(() -> mullion.execute(insert));
                double compaction = Timing.seconds(() -> mullion.compact("summary"));
                if (!rollup) {
                    seconds[2][run] = seconds[0][run] + compaction;
                }
                answers.add(mullion.query(check));
                mullion.execute("DROP TABLE summary FORCE");
            }
        }
        answers.add(
                arena.duckDb.query(
                        check.replace(
                                "summary",
                                "(SELECT sum(amount) AS total, max(amount) AS highest FROM visits GROUP BY "
                                        + summary.names().replace("parity", "channel % 2")
                                        + ")")));
        List<Timing> timings = new ArrayList<>();
        for (double[] times : seconds) {
            timings.add(new Timing(Timing.median(times), answers));
        }
        StockFlink flink = arena.flink;
        if (flink != null) {
            flink.execute(
                    """
                CREATE TABLE summary (%s, total BIGINT, highest INT, PRIMARY KEY (%s) NOT ENFORCED) WITH (
                  'merge-engine' = 'aggregation', 'bucket' = '%d',
                  'fields.total.aggregate-function' = 'sum', 'fields.highest.aggregate-function' = 'max')
                """
                            .formatted(summary.keys(), summary.names(), BUCKETS));
            timings.add(
                    new Timing(
                            Timing.seconds(() -> flink.execute(insert)),
                            List.of(flink.query(check))));
            flink.execute("DROP TABLE summary");
        }
        return timings;
    }

    private void views() throws Exception {
        arena.mullion.execute(
                "CREATE MATERIALIZED VIEW daily AS SELECT visited, channel, sum(amount), count(amount), count(*), max(amount) FROM visits GROUP BY 1, 2");
        arena.mullion.execute(
                "CREATE MATERIALIZED VIEW local AS SELECT city, visited, sum(amount), count(amount) FROM visits GROUP BY 1, 2");
        arena.mullion.execute(
                "CREATE MATERIALIZED VIEW reach AS SELECT city, bitmap_union(to_bitmap(visitor)) FROM visits GROUP BY 1");
        arena.mullion.execute(
                "CREATE MATERIALIZED VIEW daily_reach AS SELECT visited, channel, bitmap_union(to_bitmap(visitor)) FROM visits GROUP BY 1, 2");
        arena.mullion.compact("visits");
        Report sums = arena.report("Queries that a view answers", true, "Mullion", "DuckDB");
        race(sums, "sum by 20 channels", "channel", SUM, "TRUE");
        race(sums, "sum by 500 cities", "char_length(city)", "city", SUM, "TRUE");
        race(
                sums,
                "average by day, one channel",
                "extract(DAY FROM visited)",
                "visited",
                SUM + " * 1e0 / count(amount)",
                "channel = 3");
        race(
                sums,
                "count and max, one month",
                "channel",
                "count(*) + max(amount)",
                "visited >= DATE '2031-02-01' AND visited < DATE '2031-03-01'");
        sums.addMean();
        Report bitmaps =
                arena.report("Distinct counts from stored bitmaps", false, "Mullion", "DuckDB");
        race(
                bitmaps,
                "distinct by 500 cities",
                "char_length(city)",
                "city",
                "count(DISTINCT visitor)",
                "TRUE");
        race(
                bitmaps,
                "distinct by day, 20 bitmaps each",
                "extract(DAY FROM visited)",
                "visited",
                "count(DISTINCT visitor)",
                "TRUE");
        race(
                bitmaps,
                "distinct by channel, 100 each",
                "channel",
                "count(DISTINCT visitor)",
                "TRUE");
        bitmaps.addMean();
    }

    private void race(Report report, String name, String key, String measure, String where)
            throws Exception {
        race(report, name, key, key, measure, where);
    }

    private void race(
            Report report, String name, String weight, String key, String measure, String where)
            throws Exception {
        arena.race(
                report,
                name,
                "SELECT sum(CAST(m AS DOUBLE) * (1 + %s)), count(*) FROM (SELECT %s, %s AS m FROM visits WHERE %s GROUP BY %2$s) grouped"
                        .formatted(weight, key, measure, where));
    }

    private void smallInserts() throws Exception {
        String name = "query after one-row inserts";
        if (!arena.wants(name)) {
            return;
        }
        List<String> values =
                IntStream.range(0, (int) Math.min(1000, rows / 1000))
                        .mapToObj(row -> "(%d, %d, %d)".formatted(row * 7 % 300, row % 11, row))
                        .toList();
        Mullion mullion = arena.mullion;
        for (String table : List.of("fresh", "trickled")) {
            mullion.execute(
                    "CREATE TABLE "
                            + table
                            + " (k INT, j INT, v BIGINT SUM) AGGREGATE KEY(k, j) DISTRIBUTED BY HASH(k) BUCKETS 10 ROLLUP (coarse (j, v))");
        }
        mullion.execute("INSERT INTO fresh VALUES " + String.join(", ", values));
        for (String row : values) {
            mullion.execute("INSERT INTO trickled VALUES " + row);
        }
        List<Timing> timings = new ArrayList<>();
        for (String table : List.of("fresh", "trickled")) {
            timings.add(
                    Timing.ofQuery(
                            mullion,
                            "SELECT sum(CAST(v AS DOUBLE) * k), count(*) FROM " + table,
                            5 * arena.options.runs));
        }
        arena.report("%,d one-row inserts".formatted(values.size()), false, "One load", "Inserts")
                .add(name, timings);
    }
}
