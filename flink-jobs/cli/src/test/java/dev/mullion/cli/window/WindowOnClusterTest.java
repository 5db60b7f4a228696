package dev.mullion.cli.window;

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
public class WindowOnClusterTest {
    private static final int ROWS = 20_000;
    private static final AtomicBoolean FAILED = new AtomicBoolean();

    public static class FailOnce extends ScalarFunction {
        public long eval(Long value) {
            if (value == ROWS / 2 && !FAILED.getAndSet(true)) {
                throw new IllegalStateException("injected");
            }
            return value;
        }
    }

    @Test
    void numbersASplitPartitionOnceDespiteAFailure() {
        TableEnvironment tables =
                PlainCluster.restarting(Map.of("mullion.block.heap-size", "64kb"));
        tables.createTemporarySystemFunction("fail_once", FailOnce.class);

        // All rows of the hot partition tie, so each attempt is free to number them differently.
        String query =
                """
                SELECT count(DISTINCT n), max(n), count(DISTINCT number) FROM (
                    SELECT number, fail_once(row_number() OVER (PARTITION BY number % 10 = 0 ORDER BY number % 1)) AS n
                    FROM numbers('number' = '20000')) numbered
                """;
        List<Row> rows = CollectionUtil.iteratorToList(tables.executeSql(query).collect());

        assertThat(FAILED).isTrue();
        assertThat(rows).containsExactly(Row.of(ROWS * 9L / 10, ROWS * 9L / 10, (long) ROWS));
    }
}
