package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Skipping buckets, files and row groups never changes an answer. */
class PushDownTest {
    private static final Map<String, List<String>> VALUES =
            new TreeMap<>(
                    Map.of(
                            "i", List.of("-3", "0", "7", "7.5", "'7'", "5000000000"),
                            "d", List.of("-1.25", "0", "2.5", "2.505", "1e1", "100000"),
                            "w", List.of("-1.25", "0", "99999999999999999999.5"),
                            "f", List.of("-0e0", "0", "0.1", "1.5e0"),
                            "s", List.of("''", "'a'", "'a '", "'ab'", "'é'"),
                            "day", List.of("'1969-12-31'", "'2031-02-03'", "'2031-02-03 12:00:00'"),
                            "at",
                                    List.of(
                                            "'2031-02-03'",
                                            "'2031-02-03 04:05:06.5'",
                                            "'2031-02-03 04:05:06.5004'")));
    private static final List<String> OPERATORS =
            List.of("=", "=", "<", "<=", ">", ">=", "<>", "<=>");
    private static final int STORED_CHOICES = 3;

    @TempDir Path warehouse;

    @Test
    void randomConditionsFindTheSameRows() {
        Random random = new Random(5);
        try (Session session = Session.open(warehouse)) {
            session.execute(
                    "CREATE TABLE t (at DATETIME(3), d DECIMAL(5,2), day DATE, f FLOAT, i INT, s VARCHAR(4),"
                            + " w DECIMAL(30,2)) DISTRIBUTED BY HASH(i, s) BUCKETS 4");
            for (int load = 0; load < 25; load++) {
                session.execute("INSERT INTO t VALUES " + row(random) + ", " + row(random));
            }
            for (int round = 0; round < 6; round++) {
                String query =
                        IntStream.range(0, 12)
                                .mapToObj(
                                        at ->
                                                "SELECT %d AS n, t.* FROM t WHERE %s"
                                                        .formatted(at, condition(random, 2)))
                                .collect(Collectors.joining(" UNION ALL "));
                session.execute("SET 'mullion.scan.push-down' = 'false'");
                List<List<Object>> expected = session.execute(query).rows();
                session.execute("SET 'mullion.scan.push-down' = 'true'");

                assertThat(session.execute(query).rows())
                        .as(query)
                        .isNotEmpty()
                        .containsExactlyInAnyOrderElementsOf(expected);
            }
        }
    }

    private static String row(Random random) {
        return VALUES.values().stream()
                .map(
                        values ->
                                random.nextInt(5) == 0
                                        ? "NULL"
                                        : values.get(random.nextInt(STORED_CHOICES)))
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private static String condition(Random random, int depth) {
        if (depth > 0 && random.nextBoolean()) {
            return "(%s %s %s)"
                    .formatted(
                            condition(random, depth - 1),
                            pick(random, List.of("AND", "OR")),
                            condition(random, depth - 1));
        }
        String column = pick(random, List.copyOf(VALUES.keySet()));
        String value = pick(random, VALUES.get(column));
        String other = pick(random, VALUES.get(column));
        return switch (random.nextInt(8)) {
            case 0 -> column + pick(random, List.of(" IS NULL", " IS NOT NULL"));
            case 1 -> "%s IN (%s, %s)".formatted(column, value, other);
            case 2 -> "%s NOT BETWEEN %s AND %s".formatted(column, value, other);
            case 3 -> "%s %s %s".formatted(value, pick(random, OPERATORS), column);
            default -> "%s %s %s".formatted(column, pick(random, OPERATORS), value);
        };
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
