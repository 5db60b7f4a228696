package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadCommit;
import dev.mullion.store.load.LoadOptions;
import dev.mullion.store.load.LoadPart;
import dev.mullion.store.load.LoadWriter;
import dev.mullion.store.load.StreamLog;
import dev.mullion.store.table.Intake;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The writer and the commits of a stream, with the table changed at chosen moments between them.
 */
class StreamedLoadTest {
    private static final TableName T = new TableName("default", "t");
    private static final String SUMS = "CREATE TABLE t (k INT, v BIGINT SUM) AGGREGATE KEY (k) ";
    private static final String BELOW_TEN =
            "PARTITION BY RANGE (k) (PARTITION low VALUES LESS THAN (10))";

    @TempDir Path folder;
    private Session session;
    private Warehouse warehouse;
    private final List<Stream> streams = new ArrayList<>();

    @BeforeEach
    void open() {
        session = Session.open(folder);
        warehouse = Warehouse.open(folder.toString());
    }

    @AfterEach
    void close() throws IOException {
        for (Stream stream : streams) {
            stream.writer.close();
        }
        session.close();
    }

    @Test
    void takesAPartitionThatWasAddedSinceItsLastRow() throws IOException {
        Stream stream = into(SUMS + BELOW_TEN).write(1, 1);
        session.execute("ALTER TABLE t ADD PARTITION high VALUES LESS THAN (20)");
        stream.write(15, 2).write(1, 4).commit();

        assertThat(rows("SELECT * FROM t")).containsExactly("[1, 5]", "[15, 2]");
        assertThatThrownBy(() -> stream.write(25, 1)).hasMessageContaining("no partition for k");
    }

    @Test
    void makesTheDynamicPartitionThatHasComeDue() throws IOException {
        Clock earlier = Clock.offset(Clock.systemUTC(), Duration.ofDays(-10));
        Path other = folder.resolve("other");
        try (Session past = Session.open(other, earlier)) {
            past.execute(
                    """
                    CREATE TABLE t (k DATE, v BIGINT) PARTITION BY RANGE (k) () PROPERTIES (
                    'dynamic_partition.time_unit' = 'DAY', 'dynamic_partition.prefix' = 'p',
                    'dynamic_partition.end' = '2')""");
        }
        warehouse = Warehouse.open(other.toString(), earlier);
        Stream stream = new Stream(SqlType.DATE);
        stream.write(LocalDate.now(ZoneOffset.UTC).plusDays(1).toEpochDay(), 1).commit();

        assertThat(head().rowCount()).isEqualTo(1);
    }

    @Test
    void movesRowsOutOfTheCatchAllAndKeepsTheirOrder() throws IOException {
        Stream stream =
                into(
                        """
                        CREATE TABLE t (k INT, v BIGINT) UNIQUE KEY (k) PARTITION BY LIST (k)
                        (PARTITION one VALUES IN (1), PARTITION rest) ROLLUP (r (k))""");
        stream.write(2, 1).write(3, 1).write(2, 2).write(1, 1);
        session.execute("ALTER TABLE t ADD PARTITION two VALUES IN (2)");
        stream.commit();

        assertThat(rows("SELECT * FROM t PARTITION (two)")).containsExactly("[2, 2]");
        assertThat(rows("SELECT * FROM t PARTITION (rest)")).containsExactly("[3, 1]");
        assertThat(rows("SELECT k FROM t INDEX r")).hasSize(3);
    }

    @Test
    void movesRowsIntoAPartitionThatHasReplacedTheirs() throws IOException {
        Stream stream = into(SUMS + BELOW_TEN).write(1, Long.MAX_VALUE).write(1, 5).write(7, 1);
        session.execute("ALTER TABLE t DROP PARTITION low");
        session.execute(
                "ALTER TABLE t ADD PARTITION fresh VALUES LESS THAN (5) DISTRIBUTED BY RANDOM BUCKETS 3");
        stream.commit();
        stream.write(1, -Long.MAX_VALUE).commit();

        assertThat(rows("SELECT * FROM t")).containsExactly("[1, 5]");
    }

    @Test
    void rowsOfADroppedPartitionComeBackWithIt() throws IOException {
        Stream stream = into(SUMS + BELOW_TEN).write(1, 1);
        session.execute("ALTER TABLE t DROP PARTITION low");
        stream.commit();
        assertThat(rows("SELECT * FROM t")).isEmpty();

        session.execute("RECOVER PARTITION low FROM t");
        assertThat(rows("SELECT * FROM t")).containsExactly("[1, 1]");
    }

    @Test
    void sharesAutoPartitionsWithItsEarlierCommitsAndARival() throws IOException {
        Stream stream = into(SUMS + "AUTO PARTITION BY LIST (k) ()");
        stream.write(1, 1).commit();
        stream.write(1, 1).write(2, 1).write(3, 1);
        session.execute("ALTER TABLE t ADD PARTITION pair VALUES IN (2, 4)");
        stream.commit();

        assertThat(rows("SELECT * FROM t")).containsExactly("[1, 2]", "[2, 1]", "[3, 1]");
        assertThat(head().metadata().partitions()).hasSize(3);
    }

    @Test
    void fillsAViewAndAColumnThatWereAddedMeanwhile() throws IOException {
        Stream stream = into("CREATE TABLE t (k INT, v BIGINT)").write(1, 1);
        session.execute(
                "CREATE MATERIALIZED VIEW m AS SELECT k % 2, sum(v * 10) FROM t GROUP BY 1");
        session.execute("ALTER TABLE t ADD COLUMN w INT DEFAULT 7 AFTER k");
        stream.commit();
        session.execute("ALTER TABLE t RENAME COLUMN w u");
        stream.write(3, 2).commit();

        assertThat(rows("SELECT * FROM t")).containsExactly("[1, 7, 1]", "[3, 7, 2]");
        assertThat(rows("SELECT * FROM t INDEX m")).containsExactly("[1, 30]");
    }

    @Test
    void stopsWhenAColumnThatItFillsIsDropped() throws IOException {
        Stream stream = into("CREATE TABLE t (k INT, w INT, v BIGINT) DUPLICATE KEY (k)");
        stream.write(1, 1);
        session.execute("ALTER TABLE t DROP COLUMN v");
        stream.commit();

        assertThat(rows("SELECT * FROM t")).containsExactly("[1, null]");
        assertThatThrownBy(() -> stream.write(2, 2))
                .hasMessageContaining("Column 'v' of table 'default.t' was dropped");
    }

    @Test
    void aDefaultTimeIsThatOfTheRow() throws IOException {
        warehouse =
                Warehouse.open(
                        folder.toString(), Clock.offset(Clock.systemUTC(), Duration.ofDays(-1)));
        LocalDateTime before = LocalDateTime.now(ZoneOffset.UTC).minusSeconds(1);
        into("CREATE TABLE t (k INT, v BIGINT, at DATETIME DEFAULT CURRENT_TIMESTAMP)")
                .write(1, 1)
                .commit();

        assertThat(rows("SELECT k FROM t WHERE at >= '" + before + "'")).containsExactly("[1]");
    }

    @Test
    void knowsARepeatAfterTheHistoryHasGone() throws IOException {
        Stream stream = into(SUMS + "DISTRIBUTED BY HASH (k) BUCKETS 1").write(1, 1);
        List<LoadPart> first = stream.commit();
        long committed = head().id();
        for (int load = 0; load < 40; load++) {
            session.execute("INSERT INTO t VALUES (2, 1)");
        }
        assertThat(warehouse.table(T).findMetadata(committed)).isEmpty();

        LoadCommit.commit(warehouse, stream.load.plan(), 1, first);
        long idle = head().id();
        stream.commit();

        assertThat(head().id()).isEqualTo(idle);
        assertThat(rows("SELECT * FROM t")).containsExactly("[1, 1]", "[2, 40]");
    }

    @Test
    void refusesToGuessOnceItIsForgottenButGoesOnIfItRuns() throws IOException {
        Stream stream = into(SUMS).write(1, 1);
        List<LoadPart> first = stream.commit();
        for (int other = 0; other < Intake.STREAMS_KEPT; other++) {
            StreamLog.resume(warehouse.table(T), "other " + other, 1, "next");
        }

        assertThat(head().metadata().intake().streams()).hasSize(Intake.STREAMS_KEPT);
        assertThatThrownBy(() -> LoadCommit.commit(warehouse, stream.load.plan(), 1, first))
                .hasMessageContaining("no longer records whether its last rows were committed");
        stream.write(1, 2).commit();
        assertThat(rows("SELECT * FROM t")).containsExactly("[1, 3]");
    }

    @Test
    void aCheckpointIsOutdatedByRowsOfAnyLoadThatWentOnFromIt() throws IOException {
        Stream first = into(SUMS).write(1, 1);
        first.commit();
        Table table = warehouse.table(T);
        String id = first.load.plan().id();
        Stream third = new Stream(SqlType.BIGINT);

        assertThat(StreamLog.resume(table, id, 1, "failed at once")).isTrue();
        assertThat(StreamLog.resume(table, id, 1, "idle")).isTrue();
        assertThat(StreamLog.resume(table, "idle", 5, third.load.plan().id())).isTrue();
        third.write(1, 1).commit();
        assertThat(StreamLog.resume(table, id, 1, "again")).isFalse();
    }

    private Stream into(String table) {
        session.execute(table);
        return new Stream(SqlType.BIGINT);
    }

    private TableSnapshot head() {
        return LeaseScope.call(warehouse.table(T)::snapshot);
    }

    private List<String> rows(String query) {
        return session.execute(query).rows().stream().map(List::toString).sorted().toList();
    }

    /** Fills the columns k and v. */
    private final class Stream {
        final Load load;
        final LoadWriter writer;
        long checkpoint;

        Stream(SqlType key) {
            LoadOptions options = LoadOptions.strict(ZoneOffset.UTC).withColumns(List.of("k", "v"));
            load = Load.into(warehouse, T, options.streaming());
            writer = new LoadWriter(load.plan(), List.of(key, SqlType.BIGINT), 0, 1 << 20);
            streams.add(this);
        }

        Stream write(long k, long v) throws IOException {
            Column[] row = {
                new LongColumn(new long[] {k}, null), new LongColumn(new long[] {v}, null)
            };
            writer.write(new Block(1, row));
            return this;
        }

        List<LoadPart> commit() throws IOException {
            List<LoadPart> parts = writer.finishParts();
            LoadCommit.commit(warehouse, load.plan(), ++checkpoint, parts);
            return parts;
        }
    }
}
