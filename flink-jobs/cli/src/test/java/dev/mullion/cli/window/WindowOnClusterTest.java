package dev.mullion.cli.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.sql.planner.MullionEnvironment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.configuration.Configuration;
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
                MullionEnvironment.create(
                        Configuration.fromMap(
                                Map.of(
                                        "rest.bind-address", "127.0.0.1",
                                        "jobmanager.bind-host", "127.0.0.1",
                                        "taskmanager.bind-host", "127.0.0.1",
                                        "parallelism.default", "3",
                                        "taskmanager.numberOfTaskSlots", "2",
                                        "restart-strategy.type", "fixed-delay",
                                        "restart-strategy.fixed-delay.delay", "0s",
                                        "mullion.block.heap-size", "64kb")));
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
