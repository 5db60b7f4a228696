package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.statement.Loads;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionTest {
    private static final String ENDLESS = "SELECT number FROM numbers('number' = '1000000000000')";

    @TempDir Path warehouse;
    private Session session;

    @BeforeEach
    void open() {
        session = Session.open(warehouse);
    }

    @AfterEach
    void close() {
        session.close();
    }

    @ParameterizedTest
    @CsvSource({"1, PIPELINED", "7, PIPELINED", "40, PIPELINED", "3, BLOCKING"})
    void manyExchangesRunOnAnyNumberOfWorkers(int workers, String shuffles) {
        session.execute("SET parallel_pipeline_task_num = " + workers);
        session.execute("SET 'execution.batch-shuffle-mode' = 'ALL_EXCHANGES_" + shuffles + "'");
        Result result =
                session.execute(
                        """
                        WITH a AS (SELECT number % 100 AS k, count(*) AS n FROM numbers('number' = '1000') GROUP BY 1),
                             b AS (SELECT k, row_number() OVER (PARTITION BY k % 10 ORDER BY k) AS r FROM a)
                        SELECT count(DISTINCT r), sum(n * r) FROM a JOIN b ON a.k = b.k
                        """);
        assertThat(result.rows()).containsExactly(List.of(10L, 5500L));
    }

    /** Inserts a row into t from another session, while a query runs. */
    public static final class Interfere extends ScalarFunction {
        public Integer eval(Integer value, String directory) {
            try (Session rival = Session.open(Path.of(directory))) {
                rival.execute("INSERT INTO t VALUES (100)");
            }
            return value;
        }
    }

    @Test
    void anOverwriteFromItsOwnTableNeverLosesARivalsRows() {
        session.tableEnvironment().createTemporarySystemFunction("interfere", Interfere.class);
        session.execute("CREATE TABLE t AS SELECT 1 AS a");
        session.execute("CREATE VIEW v AS SELECT * FROM t");

        assertThatThrownBy(
                        () ->
                                session.execute(
                                        "INSERT OVERWRITE t SELECT interfere(a, '"
                                                + warehouse
                                                + "') + 1 FROM v"))
                .hasMessageContaining("was changed while this statement read it");
        session.execute("INSERT OVERWRITE t SELECT a + 1 FROM v");
        assertThat(session.execute("SELECT a FROM t ORDER BY a").rows())
                .containsExactly(List.of(2), List.of(101));
    }

    @Test
    void aHugeResultStreamsAndCanBeCancelled() {
        try (Cursor cursor = session.stream(ENDLESS)) {
            assertThat(cursor.next()).hasSize(1);
            session.cancel();
            assertThatThrownBy(() -> Stream.generate(cursor::next).forEach(row -> {}))
                    .isInstanceOf(UserError.class)
                    .hasMessage("The statement was cancelled.");
        }
        assertThat(session.execute("SELECT count(*) FROM numbers('number' = '3')").rows())
                .containsExactly(List.of(3L));
    }

    @Test
    void aResultLeftUnreadHoldsNoOneUp() {
        session.stream(ENDLESS).close();
        try (Session other = Session.open(warehouse)) {
            assertThat(other.execute("SELECT max(number) FROM numbers('number' = '3')").rows())
                    .containsExactly(List.of(2L));
        }
    }

    @Test
    void queryTimeoutStopsAJob() {
        session.execute("SET query_timeout = 1");
        assertThatThrownBy(() -> session.execute(ENDLESS + " WHERE number % 7 > 7"))
                .hasMessage("The statement ran longer than query_timeout (1 s).");
    }

    /** Only one job runs at a time, so a job would wait here for ever. */
    @Test
    @Timeout(60)
    void constantsAndMetadataNeedNoJob() {
        try (Session other = Session.open(warehouse);
                Cursor running = other.stream(ENDLESS)) {
            assertThat(running.next()).isNotNull();
            session.execute("CREATE TABLE t (a INT)");
            assertThat(session.execute("INSERT INTO t VALUES (1), (1 + 1)").affected())
                    .isEqualTo(2);
            assertThat(session.execute("SHOW TABLES").rows()).containsExactly(List.of("t"));
            assertThat(session.execute("SELECT upper('a'), rand() < 1 LIMIT 1").rows())
                    .containsExactly(List.of("A", true));
        }
    }

    @Test
    void constantsAreTheSameWithAndWithoutAJob() {
        String sql =
                "SELECT x * 1.5, concat(y, '!'), DATE '2031-01-31', NULL FROM (VALUES (1, 'a'), (2, NULL), (3, 'c')) v (x, y) WHERE x > 0 LIMIT 1, 5";
        Result inPlace = session.execute(sql);
        session.execute("SET 'mullion.constants-in-place' = 'false'");
        assertThat(inPlace.rows())
                .hasSize(2)
                .containsExactlyInAnyOrderElementsOf(session.execute(sql).rows());
    }

    @Test
    void statementsRunAsFlinkOperations() {
        var flink = session.tableEnvironment();
        flink.executeSql("CREATE DATABASE d");
        flink.executeSql("USE d");
        flink.executeSql("SET @x = 4");
        flink.executeSql("CREATE TABLE t (a INT)");
        assertThat(flink.executeSql("INSERT INTO t SELECT @x").collect().next())
                .isEqualTo(Row.of(1L));
        assertThat(flink.executeSql("SHOW TABLES").collect().next()).isEqualTo(Row.of("t"));
        assertThat(flink.executeSql("SELECT a FROM t").collect().next().getField(0)).isEqualTo(4);
        assertThatThrownBy(() -> flink.executeSql("SET @x = 1, @y = 2"))
                .hasMessageContaining("one variable in each SET");
    }

    @Test
    void aLoadThatFailsAfterItsCommitReportsItsRows() {
        session.execute("CREATE TABLE t (a INT)");
        LoadOptions strict = LoadOptions.strict(ZoneOffset.UTC);
        try (Load load =
                Load.into(
                        Warehouse.open(warehouse.toString()),
                        new TableName("default", "t"),
                        strict)) {
            Runnable fail =
                    () -> {
                        throw new UserError("lost");
                    };
            assertThatThrownBy(() -> Loads.outcome(load, fail)).hasMessage("lost");
            load.insert(List.of(List.of(1L)));
            assertThat(Loads.outcome(load, fail).rows()).isEqualTo(1);
        }
    }

    @Test
    void showCreateTableRoundTrips() {
        session.execute(
                """
                CREATE TABLE `a ``b` (
                  k CHAR(3) COLLATE utf8mb4_general_ci NOT NULL DEFAULT 'a\\\\''' COMMENT 'two\\nlines',
                  d DECIMAL(7,3) DEFAULT 1.5, t DATETIME(4) DEFAULT CURRENT_TIMESTAMP, `index` DATE DEFAULT CURRENT_DATE, b BLOB
                ) COLLATE utf8mb4_bin COMMENT '"50\\%"' DISTRIBUTED BY HASH (k) BUCKETS AUTO
                PROPERTIES ('storage_policy' = 'say "hi"')
                """);
        Object first = session.execute("SHOW CREATE TABLE `a ``b`").rows().get(0).get(1);
        Result columns = session.execute("SHOW FULL COLUMNS FROM `a ``b`");
        session.execute("DROP TABLE `a ``b`");
        session.execute((String) first);
        assertThat(session.execute("SHOW CREATE TABLE `a ``b`").rows().get(0).get(1))
                .isEqualTo(first);
        assertThat(session.execute("SHOW FULL COLUMNS FROM `a ``b`")).isEqualTo(columns);
    }

    @Test
    void affectedCountsTheRowsOfEveryKindOfInsert() {
        session.execute("CREATE TABLE t (a INT, b VARCHAR(9), c DATETIME)");
        String rows =
                IntStream.range(0, 100_000)
                        .mapToObj(i -> "(" + -i + ", 'r" + i + "', now())")
                        .collect(Collectors.joining(","));
        assertThat(session.execute("INSERT INTO t VALUES " + rows).affected()).isEqualTo(100_000);
        assertThat(session.execute("INSERT OVERWRITE t SELECT * FROM t WHERE a > -5").affected())
                .isEqualTo(5);
        assertThat(session.execute("CREATE TABLE u AS SELECT a FROM t").affected()).isEqualTo(5);
        session.execute("CREATE TEMPORARY TABLE hole (a INT) WITH ('connector' = 'blackhole')");
        assertThat(session.execute("INSERT INTO hole SELECT a FROM t").affected()).isEqualTo(5);
        assertThat(
                        session.execute(
                                        "EXECUTE STATEMENT SET BEGIN INSERT INTO hole SELECT a FROM t; INSERT INTO hole VALUES (1); END")
                                .affected())
                .isEqualTo(6);
    }
}
