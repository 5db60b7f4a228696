package dev.mullion.benchmarks;

import java.nio.file.Path;

/** Window queries on a table with keys of several types, in no sorted order. */
final class WindowSuite {
    /** Multiplying by these primes permutes the rows, so serial and ts are unique but unsorted. */
    private static final String EVENTS =
            """
            SELECT
                i AS id,
                i * 2654435761 %% %1$d AS serial,
                TIMESTAMP '2024-01-01' + to_seconds(i * 1500450271 %% %1$d) AS ts,
                (hash(i, 'shop') %% 1000)::INT AS shop,
                (hash(hash(i), 'customer') %% (1 + %1$d // 10))::INT AS customer,
                (CASE WHEN hash(hash(i + 1)) %% 10 > 0 THEN 0 ELSE hash(hash(i + 2)) %% 1000 END)::INT AS tenant,
                CASE WHEN hash(hash(i * 3)) %% 100 > 0 THEN 'city-' || hash(hash(i * 5)) %% 500 END AS city,
                (CASE WHEN hash(hash(i * 7)) %% 20 > 0 THEN hash(hash(i * 11)) %% 10000 END)::INT AS amount,
                CASE WHEN hash(hash(i * 13)) %% 20 > 0 THEN hash(hash(i * 17)) %% 10000000 / 100 END AS price,
                (1 + hash(hash(i * 19)) %% 5)::INT AS weight
            FROM range(%1$d) numbers(i)
            """;

    private static final String COLUMNS =
            "(id BIGINT, serial BIGINT, ts TIMESTAMP(6), shop INT, customer INT, tenant INT, city STRING, amount INT, price DOUBLE, weight INT)";

    private WindowSuite() {}

    static void run(Arena arena, long rows) throws Exception {
        Path file = arena.generate("events", EVENTS.formatted(rows));
        arena.mullion.load("events", file);
        arena.mullion.compact("events");
        if (arena.flink != null) {
            arena.flink.load("events", COLUMNS, file);
        }
        Report report = arena.report("Windows", true, "Mullion", "DuckDB");
        for (WindowQuery query : WindowQuery.ALL) {
            arena.race(report, query.name(), query.sql());
        }
        report.addMean();
    }
}
