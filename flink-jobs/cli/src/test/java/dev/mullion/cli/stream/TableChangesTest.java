package dev.mullion.cli.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.cli.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stream gives a stored table's rows, and then what each commit changes. */
class TableChangesTest {
    @TempDir Path warehouse;
    private Session writer;

    @BeforeEach
    void open() {
        writer = Session.open(warehouse);
    }

    @AfterEach
    void close() {
        writer.close();
    }

    @Test
    void uniqueRowsAreReplacedBySequenceAndDeleted() {
        run(
                "CREATE TABLE t (k INT, seq INT, v STRING) UNIQUE KEY (k) DISTRIBUTED BY HASH (k) BUCKETS 1 PROPERTIES ('function_column.sequence_col' = 'seq')",
                "INSERT INTO t VALUES (1, 5, 'a'), (2, 5, 'b')",
                "INSERT INTO t VALUES (1, 6, 'c')");
        try (Follower stream = new Follower(warehouse, "SELECT k, v FROM t")) {
            run(
                    "INSERT INTO t VALUES (1, 4, 'stale'), (2, 7, 'd'), (3, 1, 'e')",
                    "INSERT INTO t VALUES (3, 2, 'e')",
                    "ADMIN COMPACT TABLE t",
                    "ALTER TABLE t ADD COLUMN extra INT",
                    "DELETE FROM t WHERE k = 1",
                    "INSERT INTO t (k, seq, v) VALUES (1, 0, 'stale')",
                    "UPDATE t SET v = 'f' WHERE k = 3");
            assertThat(stream.next(8))
                    .containsExactly(
                            "+I 1 c", "+I 2 b", "-U 2 b", "+U 2 d", "+I 3 e", "-D 1 c", "-U 3 e",
                            "+U 3 f");
            run("DROP TABLE t");
            stream.failsWith("The table 't' was dropped");
        }
    }

    @Test
    void partialAggregatesAreMerged() {
        run(
                "CREATE TABLE t (k INT, n BIGINT SUM, b BITMAP BITMAP_UNION) AGGREGATE KEY (k)",
                "INSERT INTO t VALUES (1, 2, to_bitmap(7))");
        try (Follower stream = new Follower(warehouse, "SELECT k, n, bitmap_to_string(b) FROM t")) {
            run(
                    "INSERT INTO t VALUES (1, 3, to_bitmap(8))",
                    "ALTER TABLE t ADD ROLLUP r (k, n)",
                    "TRUNCATE TABLE t");
            assertThat(stream.next(4))
                    .containsExactly("+I 1 2 7", "-U 1 2 7", "+U 1 5 7,8", "-D 1 5 7,8");
            run("ALTER TABLE t DROP COLUMN b");
            stream.failsWith("a column or index that the stream reads, was changed or dropped");
        }
    }

    @Test
    void duplicatesAreAppendOnlyUnlessAskedOtherwise() {
        run(
                "CREATE TABLE t (k INT, v INT) DISTRIBUTED BY HASH (k) BUCKETS 1",
                "INSERT INTO t VALUES (1, 1), (2, 2)");
        try (Follower appends = new Follower(warehouse, "SELECT * FROM t");
                Follower all =
                        new Follower(warehouse, "SET stream_deletes = true", "SELECT * FROM t")) {
            run(
                    "INSERT INTO t VALUES (1, 1)",
                    "ADMIN COMPACT TABLE t",
                    "DELETE FROM t WHERE k = 2",
                    "INSERT INTO t VALUES (3, 3)");
            assertThat(all.next(5))
                    .containsExactly("+I 1 1", "+I 2 2", "+I 1 1", "-D 2 2", "+I 3 3");
            assertThatThrownBy(() -> appends.next(4))
                    .hasMessageContaining("SET stream_deletes = true");
        }
    }

    @Test
    void aWatermarkMovesAfterWholeCommits() {
        run(
                "CREATE TABLE t (id INT, ts DATETIME, uid INT)",
                "INSERT INTO t VALUES (1, '2026-01-01 00:01:30', 7), (2, '2026-01-01 00:00:10', 7), (3, '2026-01-01 00:00:20', 8)");
        try (Follower stream =
                new Follower(
                        warehouse,
                        "CREATE TEMPORARY TABLE timed (WATERMARK FOR ts AS ts - INTERVAL '5' SECOND) LIKE t",
                        "SELECT window_start, count(DISTINCT uid) FROM TABLE(TUMBLE(TABLE timed, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end")) {
            assertThat(stream.next(1)).containsExactly("+I 2026-01-01T00:00 2");
            run(
                    "INSERT INTO t VALUES (4, '2026-01-01 00:09:00', 1), (5, '2026-01-01 00:01:28', 9)");
            assertThat(stream.next(1)).containsExactly("+I 2026-01-01T00:01 2");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "v BIGINT, s STRING) DUPLICATE KEY (p, k)",
                "v BIGINT, s STRING) UNIQUE KEY (p, k)",
                "v BIGINT SUM, s STRING REPLACE_IF_NOT_NULL) AGGREGATE KEY (p, k)"
            })
    void anyHistoryFoldsToTheTable(String model) {
        Random random = new Random(Long.getLong("streams.seed", 1));
        String query = "SELECT k, v, s FROM t WHERE k IS NULL OR (k > 3 AND v <> 5)";
        run(
                "CREATE TABLE t (p INT NOT NULL, k INT, "
                        + model
                        + " PARTITION BY LIST (p) (PARTITION p0 VALUES IN (0), PARTITION p1 VALUES IN (1)) DISTRIBUTED BY HASH (k) BUCKETS 3",
                "INSERT INTO t SELECT number % 2, number, number % 9, 'first' FROM numbers('number' = '60000')");
        try (Follower stream = new Follower(warehouse, "SET stream_deletes = true", query)) {
            for (int step = 0; step < 24; step++) {
                int n = random.nextInt(40);
                switch (step % 8) {
                    case 1 ->
                            run(
                                    "INSERT INTO t SELECT number % 2, number * 7, "
                                            + n
                                            + ", NULL FROM numbers('number' = '9000')");
                    case 3 -> run("DELETE FROM t WHERE k % 40 = " + n);
                    case 4 -> run("ADMIN COMPACT TABLE t");
                    case 7 ->
                            run(
                                    List.of(
                                                    "ALTER TABLE t DROP PARTITION p1; INSERT INTO t VALUES (0, 9, 9, 'x'); RECOVER PARTITION p1 FROM t",
                                                    "INSERT OVERWRITE TABLE t SELECT p, k, v + 1, s FROM t WHERE k < 500",
                                                    "TRUNCATE TABLE t PARTITION (p0)")
                                            .get(step / 8)
                                            .split("; "));
                    default ->
                            run(
                                    "INSERT INTO t VALUES (0, %d, %d, 's%d'), (1, NULL, 1, NULL)"
                                            .formatted(n, random.nextInt(8), step));
                }
                if (step % 4 == 3) {
                    stream.reach(writer.execute(query).rows());
                }
            }
        }
    }

    private void run(String... statements) {
        List.of(statements).forEach(writer::execute);
    }
}
