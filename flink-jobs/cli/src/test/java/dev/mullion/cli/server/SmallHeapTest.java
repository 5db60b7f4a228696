package dev.mullion.cli.server;

import static dev.mullion.cli.server.Jdbc.rows;
import static dev.mullion.cli.server.Jdbc.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server with the heap of MULLION_MEMORY=1g takes long statements, and outlives longer ones. */
class SmallHeapTest {
    @Test
    void keepsItsLimits(@TempDir Path folder) throws Exception {
        try (ServerProcess server = new ServerProcess(folder, 252, "--max-packet", "32m");
                Connection client = server.connect("mariadb")) {
            run(
                    client,
                    "CREATE TABLE t (k INT, s STRING, at DATETIME, x DECIMAL(9, 2), users BITMAP)");
            assertThat(
                            run(
                                    client,
                                    "INSERT INTO t VALUES "
                                            + list(
                                                    100_000,
                                                    ",",
                                                    "(%d, 'user %1$d', now(), %1$d.25, to_bitmap(%1$d))"
                                                            ::formatted)))
                    .isEqualTo(100_000);
            assertThat(
                            run(
                                    client,
                                    "INSERT INTO t (s) VALUES "
                                            + list(
                                                    130,
                                                    ",",
                                                    i -> "('" + "x".repeat(100_000) + "')")))
                    .isEqualTo(130);
            assertThat(
                            rows(
                                    client,
                                    "SELECT count(*) FROM ("
                                            + list(
                                                    80,
                                                    " UNION ALL ",
                                                    i -> "SELECT max(k) + " + i + " FROM t")
                                            + ") u"))
                    .containsExactly("80");
            Map.of(
                            "SELECT '" + "x".repeat(20_000_000) + "'",
                            "The statement is longer than",
                            "SELECT 1 IN (" + "1,".repeat(2_000_000) + "1)",
                            "words, values and signs",
                            "SELECT 1 FROM t WHERE "
                                    + list(10_000, " OR ", "s LIKE '%%%d'"::formatted),
                            "expressions are too long",
                            "SELECT repeat('ab', 30000000)",
                            "bytes is too long",
                            "SELECT array_range(16000000)",
                            "elements is too long",
                            "SELECT bitmap_count(bitmap_union(bitmap_hash64(number))) FROM numbers('number' = 100000000)",
                            "A bitmap")
                    .forEach(
                            (sql, message) ->
                                    assertThatThrownBy(() -> rows(client, sql))
                                            .hasMessageContaining(message));
            assertThat(
                            rows(
                                    client,
                                    "SELECT count(*) FROM t WHERE (k, s) IN ("
                                            + list(10_000, ",", "(%d, 'user %1$d')"::formatted)
                                            + ")"))
                    .containsExactly("10000");
        }
    }

    private static String list(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
    }
}
