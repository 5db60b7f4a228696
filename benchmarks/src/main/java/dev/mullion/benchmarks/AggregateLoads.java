package dev.mullion.benchmarks;

import java.util.ArrayList;
import java.util.List;

/** Loads from the table of visits into AGGREGATE tables. */
final class AggregateLoads {
    /**
     * @param keys the key columns with their types
     */
    private record Summary(String name, String keys, String rollupKey) {
        String names() {
            return keys.replaceAll(" [A-Z][^,]*", "");
        }
    }

    private final Arena arena;

    AggregateLoads(Arena arena) {
        this.arena = arena;
    }

    void run() throws Exception {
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
                        .formatted(summary.keys(), summary.names(), Visits.BUCKETS);
        int runs = arena.options.loadRuns();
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
                            .formatted(summary.keys(), summary.names(), Visits.BUCKETS));
            timings.add(
                    new Timing(
                            Timing.seconds(() -> flink.execute(insert)),
                            List.of(flink.query(check))));
            flink.execute("DROP TABLE summary");
        }
        return timings;
    }
}
