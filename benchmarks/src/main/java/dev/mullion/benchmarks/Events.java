package dev.mullion.benchmarks;

import java.nio.file.Path;

/** A table with keys and values of each kind of type, in no sorted order. */
final class Events {
    static final String COLUMNS =
            "(id BIGINT, serial BIGINT, ts TIMESTAMP(6), shop INT, customer INT, tenant INT, city STRING, amount INT, price DOUBLE, weight INT, sold DATE, cost DECIMAL(12, 2), total DECIMAL(28, 4), page STRING)";

    /**
     * Multiplying by these primes permutes the rows, so serial and ts are unique but unsorted. The
     * n-th of 100,000 pages has a share of about 1/n, as by Zipf's law.
     */
    private static final String ROWS =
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
                (1 + hash(hash(i * 19)) %% 5)::INT AS weight,
              DATE '2020-01-01' + (hash(hash(i * 23)) %% 2000)::INT AS sold,
              (hash(hash(i * 29)) %% 1000000 / 100)::DECIMAL(12, 2) AS cost,
              (hash(hash(i * 31)) %% 100000000000 / 100)::DECIMAL(28, 4) AS total,
              '/catalog/item/' || floor(pow(100000, hash(hash(i * 37)) %% 1000003 / 1000003))::INT AS page
            FROM range(%1$d) numbers(i)
            """;

    private Events() {}

    static String query(long rows) {
        return ROWS.formatted(rows);
    }

    static void load(Arena arena, long rows, boolean withFlink) throws Exception {
        Path file = arena.generate("events", query(rows));
        arena.mullion.load("events", file);
        arena.mullion.compact("events");
        if (withFlink && arena.flink != null) {
            arena.flink.load("events", COLUMNS, file);
        }
    }
}
