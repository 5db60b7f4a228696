package dev.mullion.cli.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.Session;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Random joins give DuckDB's rows under every strategy, however the work is divided and buffered.
 */
class JoinPropertyTest {
    private static final long SEED = Long.getLong("joins.seed", 4);
    private static final int QUERIES = Integer.getInteger("joins.queries", 4);
    private static final String BY_K =
            " DISTRIBUTED BY HASH(k) BUCKETS 4 PROPERTIES ('colocate_with' = 'one')";
    private static final String BY_S_K =
            " DISTRIBUTED BY HASH(s, k) BUCKETS 3 PROPERTIES ('colocate_with' = 'two')";

    private enum Way {
        DEFAULT("", "COLOCATE", "mullion.join.blocks", true),
        NOT_COLOCATED("", "BUCKET_SHUFFLE", "mullion.join.disable-colocate", true),
        BROADCAST("[broadcast]", "BROADCAST", "mullion.join.blocks", true),
        SHUFFLE("[shuffle]", "PARTITIONED", "mullion.join.blocks", true),
        FLINK("", "mullion.join.blocks is off", "mullion.join.blocks", false);

        final String hint;
        final String planned;
        final String option;
        final boolean value;

        Way(String hint, String planned, String option, boolean value) {
            this.hint = hint;
            this.planned = planned;
            this.option = option;
            this.value = value;
        }
    }

    @TempDir static Path warehouse;
    private static Connection duckDb;

    @BeforeAll
    static void load() throws SQLException {
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
        RandomJoins random = new RandomJoins(SEED);
        try (Session session = Session.open(warehouse)) {
            String ranges =
                    " PARTITION BY RANGE(v) (PARTITION low VALUES LESS THAN (4), PARTITION high VALUES LESS THAN (10))";
            create(session, "a", " DUPLICATE KEY(k)" + ranges + BY_K, random.values(400, 150));
            String replaced = random.values(300, 100);
            create(session, "b", " UNIQUE KEY(k, s, id)" + BY_K, replaced);
            session.execute("INSERT INTO b VALUES " + replaced);
            create(session, "few", BY_K, random.values(6, 1));
            create(session, "p", BY_S_K, random.values(300, 12));
            create(session, "q", BY_S_K, random.values(200, 16));
            create(session, "loose", " DISTRIBUTED BY RANDOM BUCKETS 3", random.values(250, 120));
        }
    }

    @AfterAll
    static void closeOracle() throws SQLException {
        duckDb.close();
    }

    @ParameterizedTest(name = "{0} workers, {1}, spilling {2}, handing blocks over {3}")
    @CsvSource({
        "1, PIPELINED, true, true",
        "3, BLOCKING, true, true",
        "2, PIPELINED, false, true",
        "6, PIPELINED, false, true",
        "3, PIPELINED, false, false"
    })
    void agreesWithDuckDb(int workers, String shuffle, boolean spilling, boolean handOver)
            throws SQLException {
        RandomJoins random = new RandomJoins(SEED + Objects.hash(workers, shuffle, handOver));
        List<String> queries = new ArrayList<>(List.of(random.withEveryStrategy()));
        while (queries.size() < QUERIES) {
            queries.add(random.query(queries.size() % 3 < 2));
        }

        for (Way way : Way.values()) {
            try (Session session = Session.open(warehouse)) {
                session.execute("SET parallel_pipeline_task_num = " + workers);
                session.execute(
                        "SET 'execution.batch-shuffle-mode' = 'ALL_EXCHANGES_" + shuffle + "'");
                session.execute("SET 'mullion.block.hand-over' = '" + handOver + "'");
                session.execute("SET '" + way.option + "' = '" + way.value + "'");
                if (spilling) {
                    session.execute("SET 'mullion.block.heap-size' = '1kb'");
                    session.execute("SET 'mullion.block.buffer-size' = '0kb'");
                }
                if (spilling && way != Way.FLINK) {
                    checkSpills(session, RandomJoins.forMullion(queries.get(0), way.hint));
                }
                for (String query : queries) {
                    String sql = RandomJoins.forMullion(query, way.hint);

                    String plan = session.execute("EXPLAIN " + sql).rows().toString();
                    if (query.equals(queries.get(0))) {
                        assertThat(plan).as(sql).contains(way.planned);
                    }
                    assertThat(sorted(session.execute(sql).rows()))
                            .as("%s%n%s", sql, plan)
                            .isEqualTo(sorted(askDuckDb(RandomJoins.forDuckDb(query))));
                }
            }
        }
    }

    private static void checkSpills(Session session, String query) {
        assertThat(session.execute("EXPLAIN ANALYZE " + query).rows().toString())
                .containsPattern("hash join[^]]*spilled=[1-9]");
    }

    private static void create(Session session, String table, String layout, String values)
            throws SQLException {
        String create = "CREATE TABLE " + table + RandomJoins.COLUMNS;
        String insert = "INSERT INTO " + table + " VALUES " + values;
        session.execute(create + layout);
        session.execute(insert);
        try (Statement oracle = duckDb.createStatement()) {
            oracle.execute(create);
            oracle.execute(insert);
        }
    }

    private static List<List<Object>> askDuckDb(String query) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                while (row.size() < result.getMetaData().getColumnCount()) {
                    row.add(result.getObject(row.size() + 1));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static List<String> sorted(List<? extends List<?>> rows) {
        return rows.stream().map(Object::toString).sorted().toList();
    }
}
