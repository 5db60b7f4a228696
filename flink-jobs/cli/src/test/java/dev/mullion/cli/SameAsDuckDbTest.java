package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Subqueries, joins and groups over tables full of NULLs and duplicates, with DuckDB as oracle. */
class SameAsDuckDbTest {
    private static final int ROWS = 24;

    private static Session mullion;
    private static Connection duckDb;

    @BeforeAll
    static void load(@TempDir Path warehouse) throws SQLException {
        mullion = Session.open(warehouse);
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Random random = new Random(7);
        update("CREATE TABLE a (id INT NOT NULL, k INT, v INT, s VARCHAR(5))");
        update("CREATE TABLE b (id INT NOT NULL, k INT, v INT, s VARCHAR(5))");
        update("INSERT INTO a VALUES " + rows(random, 0));
        update("INSERT INTO b VALUES " + rows(random, 2));
    }

    @AfterAll
    static void close() throws SQLException {
        mullion.close();
        duckDb.close();
    }

    static List<String> queries() throws IOException {
        try (InputStream file =
                SameAsDuckDbTest.class.getResourceAsStream("/dialect/same-as-duckdb.sql")) {
            return new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("--"))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("queries")
    void agrees(String query) throws SQLException {
        assertThat(printed(mullion.execute(query).rows()))
                .as(query)
                .isEqualTo(printed(duckDbRows(query)));
    }

    private static void update(String sql) throws SQLException {
        mullion.execute(sql);
        try (Statement statement = duckDb.createStatement()) {
            statement.execute(sql);
        }
    }

    private static String rows(Random random, int firstKey) {
        List<String> strings = List.of("NULL", "'a'", "'b'", "'bb'", "'c'");
        return IntStream.rangeClosed(1, ROWS)
                .mapToObj(
                        id ->
                                "(%d, %s, %s, %s)"
                                        .formatted(
                                                id,
                                                number(random, firstKey, 6),
                                                number(random, 0, 10),
                                                strings.get(random.nextInt(strings.size()))))
                .collect(Collectors.joining(", "));
    }

    private static String number(Random random, int first, int count) {
        return random.nextInt(6) == 0 ? "NULL" : String.valueOf(first + random.nextInt(count));
    }

    private static List<List<Object>> duckDbRows(String query) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getObject(column));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static List<String> printed(List<List<Object>> rows) {
        return rows.stream()
                .map(
                        row ->
                                row.stream()
                                        .map(SameAsDuckDbTest::printed)
                                        .collect(Collectors.joining("|")))
                .sorted()
                .toList();
    }

    private static String printed(Object value) {
        if (value instanceof Boolean truth) {
            return truth ? "1" : "0";
        }
        return value instanceof Number
                ? new BigDecimal(value.toString())
                        .setScale(6, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                        .toPlainString()
                : String.valueOf(value);
    }
}
