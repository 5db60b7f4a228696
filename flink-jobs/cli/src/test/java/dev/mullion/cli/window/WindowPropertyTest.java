package dev.mullion.cli.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.Session;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random window queries agree with DuckDB, however the work is divided, moved and buffered. */
class WindowPropertyTest {
    private static final long SEED = Long.getLong("windows.seed", 20);
    private static final int QUERIES = Integer.getInteger("windows.queries", 14);
    private static final int ROWS = 2500;

    @TempDir static Path warehouse;
    private static Connection duckDb;

    @BeforeAll
    static void load() throws SQLException {
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
        String insert = "INSERT INTO t VALUES " + new RandomWindows(SEED).values(ROWS);
        try (Session session = Session.open(warehouse);
                Statement oracle = duckDb.createStatement()) {
            session.execute(
                    "CREATE TABLE t "
                            + RandomWindows.COLUMNS
                            + " DISTRIBUTED BY HASH(id) BUCKETS 5");
            session.execute(insert);
            oracle.execute("CREATE TABLE t " + RandomWindows.COLUMNS);
            oracle.execute(insert);
        }
    }

    @AfterAll
    static void closeOracle() throws SQLException {
        duckDb.close();
    }

    static Stream<Arguments> setUps() {
        List<Arguments> setUps = new ArrayList<>();
        for (int workers : List.of(1, 2, 5)) {
            for (String shuffle : List.of("ALL_EXCHANGES_PIPELINED", "ALL_EXCHANGES_BLOCKING")) {
                setUps.add(Arguments.of(workers, shuffle, false));
                setUps.add(Arguments.of(workers, shuffle, true));
            }
        }
        return setUps.stream();
    }

    @ParameterizedTest(name = "{0} workers, {1}, spilling {2}")
    @MethodSource("setUps")
    void agreesWithDuckDb(int workers, String shuffle, boolean spilling) throws SQLException {
        try (Session session = Session.open(warehouse)) {
            session.execute("SET parallel_pipeline_task_num = " + workers);
            session.execute("SET 'execution.batch-shuffle-mode' = '" + shuffle + "'");
            if (spilling) {
                splitAndSpill(session);
            }
            String plan =
                    session.execute("EXPLAIN ANALYZE SELECT max(s) OVER (ORDER BY b, w, ts) FROM t")
                            .rows()
                            .toString();
            assertThat(plan.matches("(?s).*spilled[=: ]+[1-9].*")).as(plan).isEqualTo(spilling);
            compare(
                    session,
                    new RandomWindows(SEED + Objects.hash(workers, shuffle, spilling)),
                    QUERIES);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "window.share-partitions",
                "window.peek-at-keys",
                "window.share-sorts",
                "window.prune-top-rows",
                "window.push-down",
                "block.hand-over"
            })
    void agreesWithAFastPathOff(String option) throws SQLException {
        try (Session session = Session.open(warehouse)) {
            splitAndSpill(session);
            session.execute("SET 'mullion." + option + "' = 'false'");
            compare(session, new RandomWindows(SEED + option.hashCode()), QUERIES / 4);
        }
    }

    /** Ranges of some fifty rows, and a buffer that holds only a small part of the table. */
    private static void splitAndSpill(Session session) {
        session.execute("SET 'mullion.block.heap-size' = '32kb'");
        session.execute("SET 'mullion.block.buffer-size' = '32kb'");
    }

    private static void compare(Session session, RandomWindows windows, int queries)
            throws SQLException {
        for (int i = 0; i < queries; i++) {
            compare(session, i % 7 == 0 ? windows.topRowsQuery() : windows.query());
        }
    }

    private static void compare(Session session, String query) throws SQLException {
        List<List<Object>> expected = byId(askDuckDb(query));
        List<List<Object>> actual = byId(session.execute(query).rows());
        assertThat(actual.size()).as(query).isEqualTo(expected.size());
        for (int row = 0; row < expected.size(); row++) {
            for (int column = 0; column < expected.get(row).size(); column++) {
                Object want = expected.get(row).get(column);
                Object got = actual.get(row).get(column);
                if (!same(got, want)) {
                    throw new AssertionError(
                            "Call %d gives %s, not %s, for id %s of%n%s"
                                    .formatted(column, got, want, expected.get(row).get(0), query));
                }
            }
        }
    }

    /** An average of decimals has four places here, and is a double in DuckDB. */
    private static boolean same(Object got, Object want) {
        if (got instanceof Number left && want instanceof Double right) {
            return Math.abs(left.doubleValue() - right) <= 0.00006 + Math.abs(right) * 1e-9;
        }
        return String.valueOf(got).equals(String.valueOf(want));
    }

    private static List<List<Object>> askDuckDb(String query) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            int columns = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= columns; column++) {
                    Object value = result.getObject(column);
                    row.add(value instanceof Timestamp time ? time.toLocalDateTime() : value);
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static List<List<Object>> byId(List<List<Object>> rows) {
        return rows.stream().sorted(Comparator.comparing(row -> (Integer) row.get(0))).toList();
    }
}
