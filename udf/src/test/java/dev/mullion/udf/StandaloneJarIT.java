package dev.mullion.udf;

import static org.apache.flink.api.common.RuntimeExecutionMode.BATCH;
import static org.apache.flink.api.common.RuntimeExecutionMode.STREAMING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The packaged jar on Flink's own planner, with none of our other classes at hand. */
class StandaloneJarIT {
    /** Rows 2 and 3 tie in k and in ts. */
    private static final List<Row> ROWS =
            List.of(
                    Row.of(1, "a", 1, 10L, 1L),
                    Row.of(2, "a", 2, null, 2L),
                    Row.of(3, "a", 2, 31L, 2L),
                    Row.of(4, "a", 4, 10L, 5L),
                    Row.of(5, "b", 3, 1L << 40, 6L),
                    Row.of(6, "b", 3, 10L, 17L));

    @ParameterizedTest
    @EnumSource(names = {"BATCH", "STREAMING"})
    void aggregatesBitmapsAndSketches(RuntimeExecutionMode mode) {
        assertThat(
                        rows(
                                mode,
                                """
            SELECT g, bitmap_to_string(bitmap_union(to_bitmap(v))), bitmap_union_count(to_bitmap(v)), bitmap_union_int(k), bitmap_count(bitmap_agg(id)),
              bitmap_count(bitmap_intersect(to_bitmap(k))), bitmap_to_string(group_bitmap_xor(to_bitmap(v))), hll_union_agg(hll_hash(k)),
              hll_cardinality(hll_union(hll_hash(g))), ndv(v), ndv(g), intersect_count(to_bitmap(v), k, 1, 4),
              orthogonal_bitmap_expr_calculate_count(to_bitmap(v), k, '(1|2|3)-4')
            FROM t GROUP BY g"""))
                .containsExactly(
                        "[a, 10,31, 2, 3, 4, 0, 31, 3, 1, 2, 1, 1, 1]",
                        "[b, 10,1099511627776, 2, 1, 2, 1, 10,1099511627776, 1, 1, 2, 1, 0, 2]");
        assertThat(
                        rows(
                                mode,
                                "SELECT id, bitmap_union_count(to_bitmap(v)) OVER (PARTITION BY g ORDER BY ts) FROM t"))
                .containsExactly("[1, 1]", "[2, 2]", "[3, 2]", "[4, 2]", "[5, 1]", "[6, 2]");
    }

    @Test
    void mergesThePanesOfHoppingWindows() {
        assertThat(
                        rows(
                                STREAMING,
                                """
            SELECT SECOND(window_end), bitmap_union_count(to_bitmap(v)), intersect_count(to_bitmap(v), g, 'a', 'b')
            FROM TABLE(HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '20' SECOND)) GROUP BY window_start, window_end"""))
                .containsExactly("[10, 3, 0]", "[20, 3, 1]", "[30, 1, 0]");
    }

    @Test
    void noRowsGiveEmptySets() {
        assertThat(
                        rows(
                                BATCH,
                                "SELECT bitmap_to_base64(bitmap_union(to_bitmap(v))), ndv(v) FROM t WHERE id > 9"))
                .containsExactly("[AA==, 0]");
    }

    @ParameterizedTest
    @EnumSource(names = {"BATCH", "STREAMING"})
    void ranksRowsThatTie(RuntimeExecutionMode mode) {
        assertThat(
                        rows(
                                mode,
                                "SELECT id, rank(k) OVER w, denseRank(k) OVER w, denseRank() OVER w FROM t WINDOW w AS (ORDER BY ts)"))
                .containsExactly(
                        "[1, 1, 1, 1]",
                        "[2, 2, 2, 2]",
                        "[3, 2, 2, 2]",
                        "[4, 4, 3, 3]",
                        "[5, 5, 4, 4]",
                        "[6, 5, 4, 5]");
        assertThat(
                        rows(
                                mode,
                                "SELECT rowNumber() OVER w, rank(g, k) OVER w FROM t WINDOW w AS (ORDER BY ts ROWS UNBOUNDED PRECEDING)"))
                .containsExactly("[1, 1]", "[2, 2]", "[3, 2]", "[4, 4]", "[5, 5]", "[6, 5]");
    }

    @ParameterizedTest
    @EnumSource(names = {"BATCH", "STREAMING"})
    void lagKeepsNulls(RuntimeExecutionMode mode) {
        assertThat(
                        rows(
                                mode,
                                "SELECT rowNumber() OVER w, lag(v, 1, 99) OVER w, lag(g) OVER w, lag(id, k - 1) OVER w FROM t WHERE id <> 3 WINDOW w AS (ORDER BY ts)"))
                .containsExactly(
                        "[1, 99, null, 1]",
                        "[2, 10, a, 1]",
                        "[3, null, a, null]",
                        "[4, 10, a, 2]",
                        "[5, 1099511627776, b, 4]");
    }

    @Test
    void leavesFlinksOwnWhereTheyAreRight() {
        assertThat(
                        rows(
                                BATCH,
                                "SELECT id, rank() OVER w, nTile(2) OVER w, lead(id, 2) OVER w, CASE WHEN LEAD(1, 1) OVER w IS NULL THEN 99 ELSE LEAD(v, 1) OVER w END FROM t WHERE g = 'a' WINDOW w AS (ORDER BY id)"))
                .containsExactly(
                        "[1, 1, 1, 3, null]",
                        "[2, 2, 1, 4, 31]",
                        "[3, 3, 2, null, 10]",
                        "[4, 4, 2, null, 99]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
        BATCH     | cumeDist() OVER (ORDER BY k)                           | Use CUME_DIST()
        BATCH     | lead(v, 1, 99) OVER (ORDER BY id)                      | can turn NULL into another value
        BATCH     | rowNumber() OVER (ORDER BY k)                          | Add ROWS UNBOUNDED PRECEDING
        STREAMING | lag(id) OVER (ORDER BY ts)                             | Add ROWS UNBOUNDED PRECEDING
        BATCH     | denseRank() OVER (ORDER BY k ROWS UNBOUNDED PRECEDING) | cannot see which rows tie
        BATCH     | rank(k) OVER (ORDER BY k ROWS 1 PRECEDING)             | from UNBOUNDED PRECEDING to CURRENT ROW
        BATCH     | rank(id) OVER (ORDER BY k)                             | differ in its arguments
        STREAMING | bitmap_union_int(id) OVER (ORDER BY k)                 | not ordered by a time attribute
        STREAMING | rank(k) OVER (ORDER BY k)                              | not ordered by a time attribute
        STREAMING | ndv(id) OVER (ORDER BY ts ROWS 1 PRECEDING)            | retract
        BATCH     | bitmap_union_count(v)                                  | Expected signatures
        """)
    void refusesWhatWouldBeWrong(RuntimeExecutionMode mode, String call, String why) {
        assertThatThrownBy(() -> rows(mode, "SELECT " + call + " FROM t"))
                .hasStackTraceContaining(why);
    }

    @Test
    void refusesInputThatIsTakenBack() {
        assertThatThrownBy(
                        () ->
                                rows(
                                        STREAMING,
                                        "SELECT bitmap_union_int(c) FROM (SELECT count(*) c FROM t GROUP BY g)"))
                .hasStackTraceContaining("'retract'");
    }

    /** The rows that are left when the changes are applied, in the order of their text. */
    private static List<String> rows(RuntimeExecutionMode mode, String query) {
        List<String> rows = new ArrayList<>();
        flink(mode)
                .executeSql(query)
                .collect()
                .forEachRemaining(
                        row -> {
                            String text = row.toString().substring(2);
                            if (row.getKind() == RowKind.INSERT
                                    || row.getKind() == RowKind.UPDATE_AFTER) {
                                rows.add(text);
                            } else {
                                rows.remove(text);
                            }
                        });
        return rows.stream().sorted().toList();
    }

    private static TableEnvironment flink(RuntimeExecutionMode mode) {
        Configuration config =
                Configuration.fromMap(
                        Map.of(
                                "execution.runtime-mode",
                                mode.name(),
                                "parallelism.default",
                                "2",
                                "jobmanager.bind-host",
                                "127.0.0.1",
                                "taskmanager.bind-host",
                                "127.0.0.1",
                                "rest.bind-address",
                                "127.0.0.1",
                                "rest.bind-port",
                                "0"));
        StreamExecutionEnvironment streams =
                StreamExecutionEnvironment.createLocalEnvironment(config);
        StreamTableEnvironment tables =
                StreamTableEnvironment.create(
                        streams,
                        EnvironmentSettings.newInstance().withConfiguration(config).build());
        tables.executeSql("LOAD MODULE mullion");
        tables.executeSql("USE MODULES mullion, core");
        tables.createTemporaryView(
                "t",
                streams.fromData(
                        ROWS,
                        Types.ROW_NAMED(
                                new String[] {"id", "g", "k", "v", "seconds"},
                                Types.INT,
                                Types.STRING,
                                Types.INT,
                                Types.LONG,
                                Types.LONG)),
                Schema.newBuilder()
                        .columnByExpression(
                                "ts", "CAST(TO_TIMESTAMP_LTZ(`seconds`, 0) AS TIMESTAMP(3))")
                        .watermark("ts", "ts - INTERVAL '1' MINUTE")
                        .build());
        return tables;
    }
}
