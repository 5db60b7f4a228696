package dev.mullion.cli.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.PlainCluster;
import dev.mullion.cli.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.util.CollectionUtil;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On a cluster of Flink's own, a task that dies halfway through a join changes nothing. */
public class JoinRecoveryTest {
    private static final long ROWS = 60_000;
    private static final AtomicInteger PAIRS = new AtomicInteger();

    @TempDir static Path warehouse;

    public static class DiesHalfway extends ScalarFunction {
        public boolean eval(Long left, Long right) {
            if (PAIRS.incrementAndGet() == ROWS / 4) {
                throw new IllegalStateException("injected");
            }
            return left.equals(right);
        }
    }

    @BeforeAll
    static void load() {
        try (Session session = Session.open(warehouse)) {
            String layout =
                    " (k BIGINT) DISTRIBUTED BY HASH(k) BUCKETS 8 PROPERTIES ('colocate_with' = 'g')";
            String numbers = " SELECT number FROM numbers('number' = '" + ROWS + "')";
            session.execute("CREATE TABLE every" + layout);
            session.execute("CREATE TABLE totals (n BIGINT, m BIGINT, l BIGINT, r BIGINT)");
            session.execute("CREATE TABLE even" + layout);
            session.execute("INSERT INTO every" + numbers);
            session.execute("INSERT INTO even" + numbers + " WHERE number % 2 = 0");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "COLOCATE, even, AdaptiveBatch, BLOCKING",
        "COLOCATE, even, Default, PIPELINED",
        "BUCKET_SHUFFLE, (SELECT k + 0 * k AS k FROM even), AdaptiveBatch, BLOCKING",
        "BROADCAST, [broadcast] even, AdaptiveBatch, BLOCKING",
        "PARTITIONED, [shuffle] even, AdaptiveBatch, BLOCKING"
    })
    void aJoinSurvives(String strategy, String right, String scheduler, String shuffle)
            throws Exception {
        TableEnvironment tables =
                PlainCluster.restarting(
                        Map.of(
                                "jobmanager.scheduler",
                                scheduler,
                                "execution.batch-shuffle-mode",
                                "ALL_EXCHANGES_" + shuffle,
                                "taskmanager.numberOfTaskSlots",
                                shuffle.equals("BLOCKING") ? "2" : "3"));
        tables.executeSql(
                "CREATE CATALOG stored WITH ('type' = 'mullion', 'warehouse' = '"
                        + warehouse
                        + "')");
        tables.useCatalog("stored");
        tables.createTemporarySystemFunction("dies_halfway", DiesHalfway.class);
        PAIRS.set(0);
        String query =
                "SELECT count(*), count(r.k), sum(l.k), sum(r.k) FROM every l LEFT JOIN "
                        + right
                        + " r ON l.k = r.k AND dies_halfway(l.k, r.k)";

        assertThat(
                        CollectionUtil.iteratorToList(
                                        tables.executeSql("EXPLAIN " + query).collect())
                                .toString())
                .contains(strategy);
        // Flink's collecting sink takes its task manager down if it is cancelled before it has
        // opened.
        tables.executeSql("INSERT INTO totals " + query).await();
        try (Session session = Session.open(warehouse)) {
            assertThat(session.execute("SELECT * FROM totals").rows())
                    .containsExactly(
                            List.of(
                                    ROWS,
                                    ROWS / 2,
                                    ROWS * (ROWS - 1) / 2,
                                    ROWS / 2 * (ROWS / 2 - 1)));
            session.execute("TRUNCATE TABLE totals");
        }
        assertThat(PAIRS.get()).as("pairs seen, some of them twice").isGreaterThan((int) ROWS / 2);
    }
}
