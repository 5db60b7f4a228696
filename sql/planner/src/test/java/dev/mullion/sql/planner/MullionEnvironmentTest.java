package dev.mullion.sql.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.UserError;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans queries without running them. */
class MullionEnvironmentTest {
    @ParameterizedTest
    @ValueSource(strings = {"BATCH", "STREAMING"})
    void namesAndTypesResultsAsMySqlDoes(RuntimeExecutionMode mode) {
        MullionEnvironment environment = environment(mode);
        org.apache.flink.table.api.Table table =
                environment.sqlQuery(
                        "SELECT x, X, x / 2, sum(x) AS 'total', 'a' FROM t WHERE x < unix_timestamp() GROUP BY 1");

        assertThat(DialectQuery.labels(table.getQueryOperation()))
                .containsExactly("x", "X", "x / 2", "total", "a");
        assertThat(table.getResolvedSchema().getColumnDataTypes())
                .map(Object::toString)
                .startsWith("INT", "INT", "DOUBLE", "BIGINT");
        assertThat(table.explain())
                .contains(mode == RuntimeExecutionMode.BATCH ? "Group(keys=" : "BundledAggregate");
    }

    @Test
    void refusesCommonTablesThatMultiply() {
        String doubling =
                IntStream.rangeClosed(1, 40)
                        .mapToObj(
                                i -> "t%d AS (SELECT a.x FROM t%d a, t%2$d b)".formatted(i, i - 1))
                        .collect(Collectors.joining(", "));

        assertThatThrownBy(
                        () ->
                                environment(RuntimeExecutionMode.BATCH)
                                        .sqlQuery(
                                                "WITH t0 AS (TABLE t), " + doubling + " TABLE t40"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("more than 1000 tables");
    }

    @Test
    void refusesALongChainOfOperators() {
        assertThatThrownBy(
                        () ->
                                environment(RuntimeExecutionMode.BATCH)
                                        .sqlQuery("SELECT x" + " + x".repeat(20_000) + " FROM t"))
                .isInstanceOf(UserError.class)
                .hasMessageContaining("more than 200 levels");
    }

    @Test
    void runsOurWindowsInAStreamOnlyInOurDialectOrItsViews() {
        MullionEnvironment environment = environment(RuntimeExecutionMode.STREAMING);
        String window = "SELECT sum(x) OVER (ORDER BY proctime()) AS s FROM t";
        environment.executeSql("CREATE TEMPORARY VIEW v AS " + window);

        assertThat(environment.sqlQuery(window).explain()).contains("AppendingWindowNode");
        environment.getConfig().set(DialectOptions.DIALECT, DialectOptions.Dialect.FLINK);
        assertThat(environment.sqlQuery("SELECT * FROM v").explain())
                .contains("AppendingWindowNode");
        assertThat(environment.sqlQuery(window).explain()).contains("OverAggregate");
    }

    private static MullionEnvironment environment(RuntimeExecutionMode mode) {
        MullionEnvironment environment =
                MullionEnvironment.create(
                        new Configuration().set(ExecutionOptions.RUNTIME_MODE, mode));
        environment.executeSql(
                "CREATE TEMPORARY TABLE t (x INT) WITH ('connector' = 'datagen', 'number-of-rows' = '9')");
        return environment;
    }
}
