package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.flink.types.Row;
import org.apache.flink.util.CollectionUtil;
import org.junit.jupiter.api.Test;

class StreamingCollationsTest {
    @Test
    void aStreamGroupsByTheCollation() {
        String query =
                """
                SELECT s, count(*), count(DISTINCT s), max(s)
                FROM (SELECT substr('aAáaAábbb', x, 1) COLLATE utf8mb4_0900_ai_ci AS s FROM t) spelt
                WHERE s < 'B' GROUP BY s""";
        List<Row> changes =
                CollectionUtil.iteratorToList(
                        StreamingAggregatesTest.streaming().executeSql(query).collect());
        assertThat(changes.get(changes.size() - 1)).hasToString("+U[A, 6, 1, á]");
    }
}
