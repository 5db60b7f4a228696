package dev.mullion.cli.limits;

import static dev.mullion.cli.limits.LongStatementsTest.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.cli.Session;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The fixed limits of docs/limits.md. SmallHeapTest has those that follow the heap. */
class BeyondLimitsTest {
    private Session session;

    @BeforeEach
    void open(@TempDir Path warehouse) {
        session = Session.open(warehouse);
        session.execute("CREATE TABLE t (k INT)");
    }

    @AfterEach
    void theSessionGoesOn() {
        assertThat(session.execute("SHOW TABLES LIKE 't'").rows()).hasSize(1);
        session.close();
    }

    @Test
    void nesting() {
        refused("SELECT " + "(end, ".repeat(5000) + "1" + ")".repeat(5000), "more than 200 levels");
        refused("SELECT " + "BINARY ".repeat(5000) + "1", "more than 200 levels");
        refused(
                "SELECT CAST(1 AS " + "ARRAY<".repeat(5000) + "INT" + ">".repeat(5000) + ")",
                "more than 200 levels");
        refused("SELECT " + "1 + ".repeat(5000) + "1", "more than 200 levels");
        refused(
                "SELECT " + "nullif(".repeat(40) + "k" + ", 1)".repeat(40) + " FROM t",
                "too complex");
    }

    @Test
    void chains() {
        refused(
                "SELECT 1 FROM t WHERE " + list(10_001, " OR ", i -> "k"),
                "has 10001 terms, and the most is 10000");
        refused(list(10_001, " UNION ALL ", i -> "SELECT 1"), "has 10001 terms");
        refused("SELECT CASE " + "WHEN 1 THEN 2 ".repeat(10_001) + "END", "has 10001 terms");
        refused("SELECT 1 FROM " + list(101, ", ", i -> "t t" + i), "can join 100 tables");
        refused(
                "SELECT 1 FROM t GROUP BY CUBE (" + list(13, ", ", i -> "k + " + i) + ")",
                "more than 4096 grouping sets");
    }

    @Test
    void views() {
        session.execute("CREATE VIEW wide AS " + list(40, " UNION ALL ", i -> "SELECT k FROM t"));
        refused(list(26, " UNION ALL ", i -> "SELECT k FROM wide"), "more than 1000 tables");
    }

    @Test
    void viewsOnViews() {
        session.execute("CREATE VIEW v0 AS SELECT k FROM t");
        for (int level = 1; level <= 64; level++) {
            session.execute("CREATE VIEW v%d AS SELECT k FROM v%d".formatted(level, level - 1));
        }
        refused("SELECT * FROM v64", "nested more than 64 deep");
    }

    @Test
    void definitions() {
        session.execute("CREATE TABLE " + "表".repeat(1024) + " (k INT)");
        assertThat(session.execute("SHOW TABLES LIKE '" + "%表".repeat(30) + "x'").rows()).isEmpty();
        refused("CREATE DATABASE " + "d".repeat(1025), "longer than 1024 characters");
        refused(
                "CREATE TABLE u AS SELECT '" + "x".repeat(1025) + "'",
                "longer than 1024 characters");
        refused(
                "CREATE TABLE u (" + list(4097, ", ", i -> "c" + i + " INT") + ")",
                "1 to 4096 columns");
        refused("SELECT " + list(4097, ", ", i -> "1"), "has 4097 columns");
        refused("CREATE TABLE u (k INT) DISTRIBUTED BY HASH (k) BUCKETS 1025", "1024");
        refused(
                "CREATE TABLE u (k INT) PARTITION BY LIST (k) ("
                        + list(20_001, ", ", i -> "PARTITION p%d VALUES IN (%1$d)".formatted(i))
                        + ")",
                "partitions");
        refused(
                "ALTER TABLE t ADD ROLLUP " + list(101, ", ", i -> "r" + i + " (k)"),
                "100 rollups");
    }

    @Test
    void backtracking() {
        refused("SELECT repeat('a', 60) REGEXP '(.*a){30}b'", "takes too many steps");
    }

    private void refused(String sql, String message) {
        assertThatThrownBy(() -> session.execute(sql)).hasMessageContaining(message);
    }
}
