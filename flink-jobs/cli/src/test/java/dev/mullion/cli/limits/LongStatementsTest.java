package dev.mullion.cli.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.cli.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Statements that programs write: long, but within the limits. */
class LongStatementsTest {
    @TempDir private static Path warehouse;
    private static Session session;

    @BeforeAll
    static void open() {
        session = Session.open(warehouse);
        session.execute(
                "CREATE TABLE t (id INT, k INT, s VARCHAR(9), c VARCHAR(9) COLLATE utf8mb4_0900_ai_ci, d DECIMAL(5,1))");
        session.execute(
                "INSERT INTO t VALUES (1, 1, 's1', 'S1', 1), (2, 2, 's3', 'x', 2.5), (3, NULL, 's3', 'S3', 3), (4, NULL, 'x', NULL, NULL), (5, -5, NULL, 's1', 0), (6, NULL, NULL, NULL, 7)");
    }

    @AfterAll
    static void close() {
        session.close();
    }

    static String list(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
    }

    @Test
    void everyRowOfALongInsertIsStored() {
        session.execute("CREATE TABLE many (k INT, s STRING, at DATETIME(6), u STRING, m BITMAP)");
        String rows =
                list(
                        20_000,
                        ",/* ), */\n",
                        i ->
                                "(%d, '),😀(', now(6), uuid(), %s)"
                                        .formatted(
                                                i,
                                                i < 500
                                                        ? "bitmap_from_array([" + i + "])"
                                                        : "to_bitmap(" + i + ")"));
        assertThat(session.execute("INSERT INTO many VALUES " + rows).affected()).isEqualTo(20_000);
        assertThat(
                        text(
                                "SELECT sum(k), max(s), count(DISTINCT at), count(DISTINCT u), sum(bitmap_contains(m, k)) FROM many"))
                .isEqualTo("[[199990000, ),😀(, 1, 20000, 20000]]");
    }

    @Test
    void theRowsOfALongInsertAreAllReadWhateverFollowsThem() {
        session.execute("CREATE TABLE sorted (k INT)");
        String rows = list(3000, ",", i -> "(" + i + ")");
        assertThat(session.execute("INSERT INTO sorted VALUE " + rows + ";").affected())
                .isEqualTo(3000);
        assertThat(
                        session.execute(
                                        "INSERT INTO sorted VALUES "
                                                + rows
                                                + " UNION ALL VALUES "
                                                + rows)
                                .affected())
                .isEqualTo(6000);
    }

    @Test
    void aMistakeDeepInALongInsertIsPlacedAndLoadsNothing() {
        session.execute("CREATE TABLE none (k INT)");
        String start = "INSERT INTO none VALUES\n" + "(1),\n".repeat(40_000);
        assertThatThrownBy(() -> session.execute(start + "(1 +),\n(2), (3)"))
                .hasMessageStartingWith("At line 40002, column 5: Syntax error");
        assertThatThrownBy(() -> session.execute(start + "(1, 2), (3)"))
                .hasMessageContaining("Row 40001 has 2");
        assertThatThrownBy(() -> session.execute(start + "('x'), (3)"))
                .hasMessageStartingWith("Row 40001: in column 'k'");
        assertThat(text("SELECT count(*) FROM none")).isEqualTo("[[0]]");
    }

    @Test
    void aLongListOfRowsFollowsTheRulesOfNullAndOfCollations() {
        String rows = list(10_000, ",", i -> "(%d, 's%1$d')".formatted(i));
        assertThat(text("SELECT (k, s) IN (%s) FROM t ORDER BY id".formatted(rows)))
                .isEqualTo("[[true], [false], [null], [false], [false], [null]]");
        String fewer = list(300, ",", i -> "(%d, 's%1$d')".formatted(i));
        assertThat(text("SELECT id FROM t WHERE (k, c) NOT IN (%s) ORDER BY id".formatted(fewer)))
                .isEqualTo("[[2], [5]]");
    }

    @Test
    void longChainsWork() {
        assertThat(
                        text(
                                "SELECT id FROM t WHERE "
                                        + list(1000, " OR ", i -> "s LIKE '%s" + (i + 2) + "'")
                                        + " ORDER BY id"))
                .isEqualTo("[[2], [3]]");
        assertThat(
                        text(
                                "SELECT id FROM t WHERE "
                                        + list(1000, " AND ", i -> "k <> " + 2 * i)
                                        + " ORDER BY id"))
                .isEqualTo("[[1], [5]]");
        assertThat(
                        text(
                                "SELECT sum(CASE k "
                                        + list(500, " ", i -> "WHEN " + (i - 400) + " THEN " + i)
                                        + " END) FROM t"))
                .isEqualTo("[[1198]]");
        assertThat(
                        text(
                                "SELECT sum(a), max(b) FROM ("
                                        + list(
                                                3000,
                                                " UNION ALL ",
                                                i -> "SELECT " + i + " a, 'x' b")
                                        + ") u"))
                .isEqualTo("[[4498500, x]]");
    }

    @Test
    void theRowNumbersOfALargeDeletePassThroughFiles() {
        session.execute(
                "CREATE TABLE large DISTRIBUTED BY RANDOM BUCKETS 2 AS SELECT number AS n FROM numbers('number' = 1200000)");
        assertThat(session.execute("DELETE FROM large WHERE n % 3 = 0").affected())
                .isEqualTo(400_000);
        assertThat(text("SELECT count(*), min(n % 3) FROM large")).isEqualTo("[[800000, 1]]");
        assertThat(warehouse.resolve("results")).isEmptyDirectory();
    }

    @Test
    void aLongListingIsFiltered() {
        session.execute(
                "CREATE TABLE parted (k INT) PARTITION BY RANGE (k) (FROM (0) TO (1500) INTERVAL 1)");
        assertThat(
                        session.execute(
                                        "SHOW PARTITIONS FROM parted WHERE PartitionName LIKE '%500'")
                                .rows())
                .extracting(row -> row.get(1))
                .containsExactly("p_499_500", "p_1499_1500");
    }

    @Test
    void stackedSubqueriesDoNotDoubleTheirExpressions() {
        String levels =
                list(40, ",", i -> "c%d AS (SELECT v + v AS v FROM c%d)".formatted(i + 1, i));
        assertThat(
                        text(
                                "WITH c0 AS (SELECT k AS v FROM t), "
                                        + levels
                                        + " SELECT v FROM c40 WHERE v < 0"))
                .isEqualTo("[[" + (-5L << 40) + "]]");
    }

    @Test
    void anExpressionInPartsGivesWhatItGivesWhole() {
        Random random = new Random(Long.getLong("limits.seed", 1));
        for (int round = 0; round < 4; round++) {
            String query =
                    "SELECT %s, CASE %s ELSE s END FROM t ORDER BY id"
                            .formatted(
                                    list(3, ", ", i -> condition(random, 2)),
                                    list(
                                            20,
                                            " ",
                                            i ->
                                                    "WHEN %s AND id > %d THEN concat(c, %d)"
                                                            .formatted(
                                                                    condition(random, 0),
                                                                    random.nextInt(7),
                                                                    i)));
            session.execute("SET 'mullion.expression.largest-whole' = 1000000");
            String whole = text(query);
            assertThat(text("EXPLAIN " + query)).doesNotContain("part_");
            session.execute(
                    "SET 'mullion.expression.largest-whole' = 5, 'mullion.in-list.longest-unfolded' = 1");
            assertThat(text("EXPLAIN " + query)).contains("part_");
            assertThat(text(query)).as(query).isEqualTo(whole);
            session.execute("RESET 'mullion.expression.largest-whole'");
            session.execute("RESET 'mullion.in-list.longest-unfolded'");
        }
    }

    private static String condition(Random random, int depth) {
        if (depth > 0) {
            return "("
                    + list(
                            depth == 1 ? 2 : 20,
                            random.nextBoolean() ? " OR " : " AND ",
                            i -> condition(random, random.nextInt(depth)))
                    + ")";
        }
        List<String> tests =
                List.of(
                        "k = %d",
                        "k <> %d",
                        "s = 's%d'",
                        "c <> 's%d'",
                        "d = %d",
                        "d <> %d.5",
                        "k + id > %d",
                        "(k, s) <> (%d, 's1')",
                        "(k, c) = (%d, 's1')");
        return tests.get(random.nextInt(tests.size())).formatted(random.nextInt(12));
    }

    private static String text(String query) {
        return session.execute(query).rows().toString();
    }
}
