package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.sql.Mullion;
import java.nio.file.Path;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CollectionUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaProgramTest {
    @TempDir Path warehouse;

    @Test
    void oneCallGivesAnEnvironmentInOurDialect() {
        TableEnvironment tables =
                Mullion.tableEnvironment(warehouse.toString(), PlainCluster.onLoopback());

        tables.executeSql("CREATE TABLE t (k INT, v INT SUM) AGGREGATE KEY (k)");
        tables.executeSql("INSERT INTO t VALUES (1, 3)");
        tables.fromValues(Row.of(1, 4)).executeInsert("t");

        assertThat(
                        CollectionUtil.iteratorToList(
                                tables.executeSql("SELECT v / 2 FROM t").collect()))
                .map(row -> ((Number) row.getField(0)).doubleValue())
                .containsExactly(3.5);
    }
}
