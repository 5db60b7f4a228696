package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.sql.parse.SqlStrings;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.index.Indexes;
import dev.mullion.store.index.Rebuild;
import dev.mullion.store.table.Table;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What sqllogictest files cannot show: row counts, rival sessions, and text that reads back. */
class TableStatementsTest {
    private static final Queue<String> RIVAL_STATEMENTS = new ConcurrentLinkedQueue<>();

    @TempDir Path warehouse;
    private Session session;

    /** Commits the waiting loads from another session while a statement reads its rows. */
    public static final class Interfere extends ScalarFunction {
        public Integer eval(Integer value, String directory) {
            try (Session rival = Session.open(Path.of(directory))) {
                for (String sql = RIVAL_STATEMENTS.poll();
                        sql != null;
                        sql = RIVAL_STATEMENTS.poll()) {
                    rival.execute(sql);
                }
            }
            return value;
        }
    }

    @BeforeEach
    void open() {
        session = Session.open(warehouse);
        session.tableEnvironment().createTemporarySystemFunction("interfere", Interfere.class);
    }

    @AfterEach
    void close() {
        session.close();
    }

    @ParameterizedTest
    @CsvSource({
        "'v INT) DUPLICATE KEY (k)', 3",
        "'v INT SUM) AGGREGATE KEY (k)', 2",
        "'v INT) UNIQUE KEY (k)', 2"
    })
    void aDeleteCountsEachVisibleRowOnce(String model, long deleted) {
        session.execute("CREATE TABLE t (k INT, " + model);
        session.execute("INSERT INTO t VALUES (1, 1), (2, 1), (3, 1)");
        session.execute("INSERT INTO t VALUES (1, 1)");
        String delete = "DELETE FROM t USING (VALUES (1), (1), (2), (9)) o (k) WHERE t.k = o.k";

        assertThat(session.execute(delete).affected()).isEqualTo(deleted);
        assertThat(session.execute(delete).affected()).isZero();
    }

    @Test
    void anUpdateCountsEachRowOnce() {
        session.execute("CREATE TABLE t (k INT, v INT) UNIQUE KEY (k)");
        session.execute("INSERT INTO t VALUES (1, 1), (2, 1), (3, 1)");

        assertThat(
                        session.execute(
                                        "UPDATE t SET v = 5 FROM (VALUES (1), (1), (2)) o (k) WHERE t.k = o.k")
                                .affected())
                .isEqualTo(2);
        assertThat(session.execute("UPDATE t SET v = 5 WHERE v IS NULL").affected()).isZero();
    }

    @Test
    void aRandomConditionIsDrawnOnceForTheCountAndForEveryIndex() {
        session.execute(
                "CREATE TABLE t ROLLUP (r (k)) AS SELECT number AS k FROM numbers('number' = '20000')");
        long deleted = session.execute("DELETE FROM t WHERE rand() < 0.5").affected();

        assertThat(deleted).isBetween(9_000L, 11_000L);
        assertThat(rows("SELECT count(*), sum(k) FROM t INDEX r"))
                .isEqualTo(rows("SELECT count(*), sum(k) FROM t INDEX t"))
                .startsWith("[[" + (20_000 - deleted) + ",");
    }

    /** The loads are enough to set off a compaction, which would make the statement start again. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    v INT) DUPLICATE KEY (k)     | DELETE FROM t              | [[1, 42], [2, 20]]
                    v INT SUM) AGGREGATE KEY (k) | DELETE FROM t              | [[1, 42], [2, 20]]
                    v INT) UNIQUE KEY (k)        | DELETE FROM t              | [[1, 7], [2, 20]]
                    v INT) UNIQUE KEY (k)        | UPDATE t SET v = v + 1     | [[1, 7], [2, 20], [3, 31]]
                    """)
    void loadsThatCommitMeanwhileComeAfterTheChange(String model, String change, String expected) {
        session.execute("CREATE TABLE t (k INT, " + model + " DISTRIBUTED BY HASH (k) BUCKETS 1");
        session.execute("INSERT INTO t VALUES (1, 10), (2, 20), (3, 30)");
        RIVAL_STATEMENTS.addAll(Collections.nCopies(6, "INSERT INTO t VALUES (1, 7)"));

        assertThat(session.execute(change + " WHERE " + interfering("k") + " <> 2").affected())
                .isEqualTo(2);
        assertThat(rows("SELECT k, sum(v) FROM t GROUP BY k ORDER BY k")).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"DUPLICATE", "UNIQUE"})
    void aChangeStartsAgainWhenItsRowsWereReplaced(String model) {
        session.execute(
                "CREATE TABLE t (k INT, v INT) "
                        + model
                        + " KEY (k) DISTRIBUTED BY HASH (k) BUCKETS 1");
        session.execute("INSERT INTO t VALUES (1, 1), (2, 2)");
        RIVAL_STATEMENTS.add("INSERT OVERWRITE TABLE t VALUES (1, 2), (2, 1), (3, 1)");

        assertThat(session.execute("DELETE FROM t WHERE " + interfering("v") + " = 1").affected())
                .isEqualTo(2);
        assertThat(rows("SELECT * FROM t")).isEqualTo("[[1, 2]]");
    }

    @Test
    void rivalUpdatesLoseNoIncrement() {
        session.execute("CREATE TABLE t (k INT, v INT) UNIQUE KEY (k)");
        session.execute("INSERT INTO t VALUES (1, 0)");
        Runnable increments =
                () -> {
                    try (Session rival = Session.open(warehouse)) {
                        for (int i = 0; i < 3; i++) {
                            rival.execute("UPDATE t SET v = v + 1");
                        }
                    }
                };
        CompletableFuture<Void> other = CompletableFuture.runAsync(increments);
        increments.run();
        other.join();

        assertThat(rows("SELECT v FROM t")).isEqualTo("[[6]]");
    }

    @Test
    void anotherSessionSeesABuildAndCanCancelIt() {
        session.execute("CREATE TABLE t AS SELECT 1 AS k, 2 AS v");
        Table table = Warehouse.open(warehouse.toString()).table(new TableName("default", "t"));
        TableDefinition definition = table.snapshot().definition();
        IndexDefinition rollup = IndexDefinition.rollup(definition, "r", List.of("v"), List.of());
        try (Rebuild build = Indexes.add(table, definition, List.of(rollup))) {
            assertThat(rows("SHOW ALTER TABLE ROLLUP")).contains("RUNNING");
            session.execute("CANCEL ALTER TABLE ROLLUP FROM t");
            assertThatThrownBy(build::run).hasMessageContaining("while it was being built");
        }
        assertThat(rows("SHOW ALTER TABLE ROLLUP")).isEqualTo("[]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                """
                (`a``b` DATETIME(3), n INT, s DECIMAL(9,2) SUM DEFAULT '0', u BITMAP BITMAP_UNION NOT NULL DEFAULT BITMAP_EMPTY, h HLL HLL_UNION)
                COMMENT 'it''s' PARTITION BY RANGE (`a``b`, n) (PARTITION p VALUES LESS THAN ('2031-01-01', -5),
                  PARTITION q VALUES LESS THAN ('2031-02-01') DISTRIBUTED BY HASH (n) BUCKETS 7, PARTITION z VALUES LESS THAN MAXVALUE)
                DISTRIBUTED BY HASH (n) BUCKETS 3 ROLLUP (r (n, s, u))""",
                """
                (c VARCHAR(9), b BOOLEAN, v INT) UNIQUE KEY (c, b)
                PARTITION BY LIST (c, b) (PARTITION p VALUES IN (('a\\\\''b', true), (NULL, 0)), PARTITION rest)
                ROLLUP (r (b, c)) PROPERTIES ("function_column.sequence_type" = "date")""",
                "(c INT, f DOUBLE) AUTO PARTITION BY LIST (c) (PARTITION p VALUES IN (-1, NULL)) ROLLUP (r (f, c), s (c, f))",
                """
                (d DATE NOT NULL, k INT) PARTITION BY RANGE (d) () DISTRIBUTED BY HASH (k) BUCKETS 2 PROPERTIES ("colocate_with" = "g",
                  "dynamic_partition.time_unit" = "YEAR", "dynamic_partition.end" = "2", "dynamic_partition.prefix" = "y")"""
            })
    void showCreateTableCreatesTheSameTable(String definition) {
        session.execute("CREATE TABLE t " + definition);
        String text = createText();
        String described = rows("DESC t ALL");
        session.execute("DROP TABLE t");
        session.execute(text);

        assertThat(createText()).isEqualTo(text);
        assertThat(rows("DESC t ALL")).isEqualTo(described);
    }

    @Test
    void setsOfLiteralsAreTheSameWithoutThePlanner() {
        session.execute("CREATE TABLE t (k INT, a BITMAP, b BITMAP, c BITMAP, d BITMAP, h HLL)");
        List<String> literals =
                List.of(
                        "7",
                        "007",
                        "-3",
                        "18446744073709551615",
                        "18446744073709551616",
                        "' 5'",
                        "'1, 2'",
                        "''",
                        "'é'");
        String values =
                IntStream.range(0, literals.size())
                        .mapToObj(
                                row ->
                                        "(%d, to_bitmap(?), bitmap_hash(?), bitmap_hash64(?), bitmap_from_string(?), HLL_HASH(?))"
                                                .formatted(row)
                                                .replace("?", literals.get(row)))
                        .collect(Collectors.joining(", "));
        String query =
                "SELECT bitmap_to_string(a), bitmap_to_string(b), bitmap_to_string(c), bitmap_to_string(d), hll_to_base64(h) FROM t ORDER BY k";
        session.execute("INSERT INTO t VALUES " + values);
        String inPlace = rows(query);
        session.execute("SET 'mullion.constants-in-place' = 'false'");
        session.execute("INSERT OVERWRITE TABLE t VALUES " + values);

        assertThat(rows(query)).isEqualTo(inPlace).startsWith("[[7, ");
    }

    private String createText() {
        return String.valueOf(session.execute("SHOW CREATE TABLE t").rows().get(0).get(1));
    }

    private String interfering(String column) {
        return "interfere(" + column + ", " + SqlStrings.quote(warehouse.toString()) + ")";
    }

    private String rows(String sql) {
        return session.execute(sql).rows().toString();
    }
}
