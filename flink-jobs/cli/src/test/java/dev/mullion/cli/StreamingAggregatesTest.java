package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.sql.planner.MullionEnvironment;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.types.Row;
import org.apache.flink.util.CollectionUtil;
import org.junit.jupiter.api.Test;

/** The dialect's aggregates in a stream, which runs them as Flink's. */
class StreamingAggregatesTest {
    @Test
    void endWithTheAnswerOfABatch() {
        List<Row> changes =
                CollectionUtil.iteratorToList(
                        streaming()
                                .executeSql(
                                        """
            SELECT bitmap_union_count(to_bitmap(x % 4)), bitmap_to_string(bitmap_agg(x % 2)), ndv(x), sum(x), median(x), var_pop(x % 1),
              max_by(x, x % 5), array_size(collect_set(x % 3)), count(DISTINCT x % 2) FROM t""")
                                .collect());
        assertThat(changes.get(changes.size() - 1).toString())
                .endsWith("[4, 0,1, 9, 45, 5.0, 0.0, 9, 3, 2]");
    }

    @Test
    void takeRowsBack() {
        List<Row> changes =
                CollectionUtil.iteratorToList(
                        streaming()
                                .executeSql(
                                        "SELECT ndv(c) FROM (SELECT count(*) c FROM t GROUP BY x % 2) counts")
                                .collect());
        assertThat(changes.get(changes.size() - 1).getField(0)).isEqualTo(2L);
    }

    @Test
    void forgetAHugeDoubleThatIsTakenBack() {
        MullionEnvironment environment = streaming();
        environment.executeSql("SET 'mullion.stream.bundle-groups' = 'false'");
        List<Row> changes =
                CollectionUtil.iteratorToList(
                        environment
                                .executeSql(
                                        """
                SELECT sum(v), avg(v), sum(DISTINCT v)
                FROM (SELECT if(count(*) = 1, 1e30, count(*) * 1e0) v FROM t GROUP BY x % 2) counts""")
                                .collect());

        assertThat(changes.get(changes.size() - 1).toString()).endsWith("[9.0, 4.5, 9.0]");
    }

    static MullionEnvironment streaming() {
        Configuration settings = PlainCluster.onLoopback();
        settings.setString("execution.runtime-mode", "STREAMING");
        settings.setString("parallelism.default", "2");
        MullionEnvironment environment = MullionEnvironment.create(settings);
        environment.executeSql(
                "CREATE TEMPORARY TABLE t (x INT) WITH ('connector' = 'datagen', 'fields.x.kind' = 'sequence', 'fields.x.start' = '1', 'fields.x.end' = '9')");
        return environment;
    }
}
