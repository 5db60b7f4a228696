package dev.mullion.cli.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.PlainCluster;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.apache.flink.util.CollectionUtil;
import org.junit.jupiter.api.Test;

/**
 * Flink's own batch defaults: the adaptive scheduler, blocking shuffles and fewer slots than
 * workers.
 */
public class GroupOnClusterTest {
    private static final AtomicBoolean FAILED = new AtomicBoolean();

    private final TableEnvironment tables =
            PlainCluster.restarting(Map.of("mullion.block.heap-size", "64kb"));

    public static class FailOnce extends ScalarFunction {
        public long eval(Long value) {
            if (value == 90_000 && !FAILED.getAndSet(true)) {
                throw new IllegalStateException("injected");
            }
            return value;
        }
    }

    @Test
    void countsEachRowOnceDespiteAFailure() {
        tables.createTemporarySystemFunction("fail_once", FailOnce.class);

        List<Row> rows =
                rows(
                        """
                        SELECT n % 2, count(*), count(DISTINCT n DIV 10) FROM (
                          SELECT fail_once(number) AS n FROM numbers('number' = '100000')
                          UNION ALL SELECT number FROM numbers('number' = '10')) two
                        GROUP BY 1 ORDER BY 1
                        """);

        assertThat(FAILED).isTrue();
        assertThat(rows)
                .containsExactly(Row.of(0L, 50_005L, 10_000L), Row.of(1L, 50_005L, 10_000L));
    }

    @Test
    void keepsASmallGroupingOnOneWorker() {
        assertThat(
                        rows(
                                "SELECT number % 3, count(*) FROM numbers('number' = '30001') GROUP BY 1 ORDER BY 1"))
                .containsExactly(Row.of(0L, 10_001L), Row.of(1L, 10_000L), Row.of(2L, 10_000L));
    }

    private List<Row> rows(String query) {
        return CollectionUtil.iteratorToList(tables.executeSql(query).collect());
    }
}
