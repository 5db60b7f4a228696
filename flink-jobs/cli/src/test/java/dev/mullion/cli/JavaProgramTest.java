package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.sql.Mullion;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CollectionUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaProgramTest {
    @TempDir Path warehouse;

    @Test
    void oneCallGivesAnEnvironmentInOurDialect() {
        Configuration loopback =
                Configuration.fromMap(
                        Map.of(
                                "rest.bind-address", "127.0.0.1",
                                "jobmanager.bind-host", "127.0.0.1",
                                "taskmanager.bind-host", "127.0.0.1"));
        TableEnvironment tables = Mullion.tableEnvironment(warehouse.toString(), loopback);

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
