package dev.mullion.cli.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.DuckDbTwin;
import dev.mullion.cli.Session;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables that equalities connect, listed in any order, give DuckDB's rows with no nested loop. */
class JoinOrderPropertyTest {
    private static final int QUERIES = Integer.getInteger("order.queries", 12);
    private static final String COLUMNS = "(id INT, k INT, big BIGINT)";
    private static final List<String> TABLES = List.of("a", "b", "c");
    private static final List<String> KEYS = List.of("%s.id", "%s.k", "%s.k", "%s.big", "%s.k + 1");

    private final Random random = new Random(Long.getLong("order.seed", 1));

    @Test
    void agreesWithDuckDb(@TempDir Path warehouse) throws SQLException {
        String colocated = "DISTRIBUTED BY HASH(k) BUCKETS 3 PROPERTIES ('colocate_with' = 'g')";
        try (DuckDbTwin twin = new DuckDbTwin(warehouse, COLUMNS, colocated, values(1));
                Session session = Session.open(warehouse)) {
            twin.create("a", COLUMNS, colocated, values(60));
            twin.create("b", COLUMNS, colocated, values(25));
            twin.create("c", COLUMNS, "DISTRIBUTED BY RANDOM BUCKETS 2", values(15));
            for (int i = 0; i < QUERIES; i++) {
                String query = query(3 + random.nextInt(4));
                assertThat(session.execute("EXPLAIN " + query).rows().toString())
                        .as(query)
                        .doesNotContain("nested loop");
                twin.assertSameRows(session, query, query);
            }
        }
    }

    private String query(int tables) {
        List<String> from = new ArrayList<>();
        List<String> conditions = new ArrayList<>();
        for (int table = 0; table < tables; table++) {
            from.add(pick(TABLES) + " t" + table);
            if (table > 0) {
                conditions.add(
                        key(table)
                                + pick(List.of(" = ", " = ", " IS NOT DISTINCT FROM "))
                                + key(random.nextInt(table)));
            }
        }
        conditions.add(key(0) + pick(List.of(" <= ", " <> ", " + t1.id >= ")) + key(tables - 1));
        Collections.shuffle(from, random);
        return "SELECT t0.k, count(*), max(t1.big), min(t2.id + t0.id) FROM %s WHERE (%s) GROUP BY t0.k"
                .formatted(String.join(", ", from), String.join(") AND (", conditions));
    }

    private String key(int table) {
        return pick(KEYS).formatted("t" + table);
    }

    private String values(int rows) {
        return IntStream.range(0, rows)
                .mapToObj(id -> "(%d, %s, %s)".formatted(id, value(), value()))
                .collect(Collectors.joining(", "));
    }

    private String value() {
        return random.nextInt(8) == 0 ? "NULL" : String.valueOf(random.nextInt(12));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
