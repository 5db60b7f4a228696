package dev.mullion.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Scans, loads and views, on one large table. */
final class TableSuite {
    private TableSuite() {}

    static void run(Arena arena, long rows) throws Exception {
        scans(arena, Visits.load(arena, rows, true));
        new AggregateLoads(arena).run();
        views(arena);
        smallInserts(arena, rows);
    }

    private static void scans(Arena arena, Path files) throws Exception {
        arena.duckDb.execute("ALTER TABLE visits RENAME TO own_visits");
        arena.duckDb.view("visits", Visits.COLUMNS, files);
        Report report = arena.report("Scans and grouping", true, "Mullion", "DuckDB");
        arena.race(report, "scan and sum", "SELECT " + Visits.SUM + ", count(*) FROM visits");
        arena.race(
                report,
                "filter on two numbers",
                "SELECT max(visitor), count(*) FROM visits WHERE amount < 500 AND channel <> 7");
        arena.race(
                report,
                "filter on a pattern",
                "SELECT " + Visits.SUM + " FROM visits WHERE city LIKE '%-1%5'");
        arena.race(
                report,
                "sum of a CASE",
                "SELECT sum(CASE WHEN channel < 5 THEN visitor * 3 ELSE amount + 1 END) FROM visits");
        arena.race(report, "by 20 integers", Visits.grouped("channel", Visits.SUM, "TRUE"));
        arena.race(
                report, "by 500 strings", Visits.grouped("city", "max(amount), count(*)", "TRUE"));
        arena.race(
                report,
                "by month and channel",
                Visits.grouped("extract(MONTH FROM visited), channel", "count(amount)", "TRUE"));
        arena.race(
                report,
                "by a key per 10 rows",
                "SELECT sum(CAST(m AS DOUBLE) * MOD(visitor, 7)) FROM ("
                        + Visits.grouped("visitor", Visits.SUM, "TRUE")
                        + ") grouped");
        arena.race(report, "count distinct", "SELECT count(DISTINCT visitor) FROM visits");
        arena.race(
                report,
                "count distinct by 500 strings",
                Visits.grouped("city", "count(DISTINCT amount)", "TRUE"));
        report.addMean();
        report.target("DuckDB", 0.65);
        report.target("Flink", 5);
        arena.duckDb.execute("DROP VIEW visits");
        arena.duckDb.execute("ALTER TABLE own_visits RENAME TO visits");
    }

    private static void views(Arena arena) throws Exception {
        Visits.addViews(arena.mullion);
        Report sums = arena.report("Queries that a view answers", true, "Mullion", "DuckDB");
        arena.race(sums, "sum by 20 channels", Visits.grouped("channel", Visits.SUM, "TRUE"));
        arena.race(sums, "sum by 500 cities", Visits.grouped("city", Visits.SUM, "TRUE"));
        arena.race(
                sums,
                "average by day, one channel",
                Visits.grouped("visited", Visits.SUM + " * 1e0 / count(amount)", "channel = 3"));
        arena.race(
                sums,
                "count and max, one month",
                Visits.grouped(
                        "channel",
                        "count(*) + max(amount)",
                        "visited >= DATE '2031-02-01' AND visited < DATE '2031-03-01'"));
        sums.addMean();
        sums.target("DuckDB", 2);

        Report bitmaps =
                arena.report("Distinct counts from stored bitmaps", false, "Mullion", "DuckDB");
        String visitors = "count(DISTINCT visitor)";
        arena.race(bitmaps, "distinct by 500 cities", Visits.grouped("city", visitors, "TRUE"));
        arena.race(
                bitmaps,
                "distinct by day, 20 bitmaps each",
                Visits.grouped("visited", visitors, "TRUE"));
        arena.race(
                bitmaps,
                "distinct by channel, 100 each",
                Visits.grouped("channel", visitors, "TRUE"));
        bitmaps.addMean();
        bitmaps.target("DuckDB", 4);
    }

    private static void smallInserts(Arena arena, long rows) throws Exception {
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
