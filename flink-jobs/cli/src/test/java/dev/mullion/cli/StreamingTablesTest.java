package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.sql.planner.MullionEnvironment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A streaming query over stored tables ends with the merged rows of every model. */
class StreamingTablesTest {
    @TempDir static Path warehouse;

    @BeforeAll
    static void load() {
        try (Session session = Session.open(warehouse)) {
            session.execute("CREATE DATABASE s");
            session.execute("CREATE TABLE s.plain (k INT, v INT)");
            session.execute("CREATE TABLE s.latest (k INT, v INT) UNIQUE KEY(k)");
            session.execute(
                    "CREATE TABLE s.summed (k INT, v BIGINT SUM, b BITMAP BITMAP_UNION) AGGREGATE KEY(k) ROLLUP (narrow (k, v))");
            for (int v : List.of(1, 2)) {
                session.execute("INSERT INTO s.plain VALUES (1, %1$d), (2, %1$d)".formatted(v));
                session.execute("INSERT INTO s.latest SELECT * FROM s.plain WHERE v = " + v);
                session.execute("INSERT INTO s.summed SELECT k, v, to_bitmap(v) FROM s.latest");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mullion", "flink"})
    void joinsAndGroups(String dialect) {
        MullionEnvironment environment = StreamingAggregatesTest.streaming();
        environment.executeSql(
                "CREATE CATALOG w WITH ('type' = 'mullion', 'warehouse' = '" + warehouse + "')");
        environment.executeSql("LOAD MODULE mullion");
        environment.executeSql("SET stream_follow = false");
        environment.getConfig().set("mullion.dialect", dialect);

        List<String> rows = new ArrayList<>();
        environment
                .executeSql(
                        """
                        SELECT p.k, sum(p.v), max(l.v), max(a.v), bitmap_union_count(b)
                        FROM w.s.plain p, w.s.latest l, w.s.summed a
                        WHERE p.k = l.k AND l.k = a.k GROUP BY p.k""")
                .collect()
                .forEachRemaining(change -> apply(change, rows));

        assertThat(rows).containsExactlyInAnyOrder("[1, 3, 2, 3, 2]", "[2, 3, 2, 3, 2]");
    }

    private static void apply(Row change, List<String> rows) {
        String values = change.toString().substring(change.getKind().shortString().length());
        if (change.getKind() == RowKind.UPDATE_BEFORE || change.getKind() == RowKind.DELETE) {
            rows.remove(values);
        } else {
            rows.add(values);
        }
    }
}
