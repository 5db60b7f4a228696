package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The scalar and table functions of the module, under Flink's own planner. */
class ModuleScalarsTest {
    private static TableEnvironment flink;

    @BeforeAll
    static void load() {
        flink = TableEnvironment.create(EnvironmentSettings.inBatchMode());
        flink.getConfig().set("parallelism.default", "1");
        flink.executeSql("LOAD MODULE mullion");
        flink.executeSql("USE MODULES mullion, core");
        flink.executeSql(
                "CREATE VIEW t AS SELECT n, s, bitmap_from_string(s) b"
                        + " FROM (VALUES (1, '1,5000000000'), (2, CAST(NULL AS STRING))) v (n, s)");
    }

    @Test
    void computesWithImplicitCasts() {
        assertThat(
                        rows(
                                """
                                SELECT bitmap_to_string(bitmap_or(b, to_bitmap(n), NULL, to_bitmap('7'))),
                                  bitmap_to_string(bitmap_and(b, to_bitmap(CAST(n AS TINYINT)))),
                                  bitmap_to_string(bitmap_andnot(b, to_bitmap(1))),
                                  bitmap_to_array(bitmap_xor(b, bitmap_from_array(ARRAY[1, 2]))),
                                  bitmap_contains(b, n), bitmap_count(NULL), bitmap_count(to_bitmap(NULL)),
                                  bitmap_min(sub_bitmap(b, -1, 1)), bitmap_count(COALESCE(b, bitmap_empty())),
                                  bitmap_max(bitmap_hash('hello')), hll_cardinality(hll_hash(s)),
                                  hll_cardinality(hll_hash(n)), get_json_int('{"a": 3}', '$.a')
                                FROM t ORDER BY n"""))
                .containsExactly(
                        "+I[1,7,5000000000, 1, 5000000000, [2, 5000000000], true, 0, 0, 5000000000, 2, 1321743225, 1, 1, 3]",
                        "+I[2,7, null, null, null, null, 0, 0, null, 0, 1321743225, 0, 1, 3]");
    }

    @Test
    void makesRows() {
        assertThat(
                        rows(
                                """
                                SELECT n, m FROM t, LATERAL TABLE(explode_bitmap(b)) v (m)
                                UNION ALL SELECT -n, m FROM t, LATERAL TABLE(explode_bitmap_outer(b)) v (m) WHERE n = 2
                                UNION ALL SELECT 0, m FROM t, LATERAL TABLE(explode_numbers(n - 1)) v (m)"""))
                .containsExactlyInAnyOrder(
                        "+I[1, 1]", "+I[1, 5000000000]", "+I[-2, null]", "+I[0, 0]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bitmap_count(n) FROM t",
                "bitmap_count(s) FROM t",
                "bitmap_count(x'00')",
                "bitmap_count(hll_empty())",
                "bitmap_or(b, BITMAP_BUILD(ARRAY[1])) FROM t",
                "hll_cardinality(b) FROM t",
                "to_bitmap(b) FROM t",
                "m FROM t, LATERAL TABLE(explode_bitmap(n)) v (m)"
            })
    void refusesOtherTypes(String query) {
        assertThatThrownBy(() -> flink.sqlQuery("SELECT " + query))
                .isInstanceOf(ValidationException.class)
                .hasStackTraceContaining("Invalid input arguments");
    }

    private static List<String> rows(String query) {
        List<String> rows = new ArrayList<>();
        flink.executeSql(query).collect().forEachRemaining(row -> rows.add(row.toString()));
        return rows;
    }
}
