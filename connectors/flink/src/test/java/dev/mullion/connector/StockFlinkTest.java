package dev.mullion.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.DefaultValue;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.util.CollectionUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The catalog under Flink's own planner and its own SQL. */
class StockFlinkTest {
    @TempDir Path directory;

    /** A function for the catalog to remember. */
    public static final class Twice extends ScalarFunction {
        public Integer eval(Integer value) {
            return 2 * value;
        }
    }

    @Test
    void tablesViewsAndFunctionsOutliveTheSession() throws Exception {
        TableEnvironment first = session();
        first.executeSql("CREATE DATABASE shop COMMENT 'ours'");
        first.executeSql(
                "CREATE TABLE shop.t (a INT NOT NULL, b STRING) DISTRIBUTED BY HASH(a) INTO 2 BUCKETS");
        first.executeSql(
                "CREATE TABLE shop.feed (a INT, twice AS a * 2) WITH ('connector' = 'datagen', 'number-of-rows' = '3',"
                        + " 'fields.a.kind' = 'sequence', 'fields.a.start' = '1', 'fields.a.end' = '3')");
        first.executeSql("CREATE FUNCTION shop.twice AS '" + Twice.class.getName() + "'");
        first.executeSql(
                "CREATE VIEW shop.v AS SELECT shop.twice(a) AS n, b FROM shop.t WHERE a > 2");

        TableEnvironment second = session();
        second.executeSql("INSERT INTO shop.t SELECT twice, 'x' FROM shop.feed").await();

        assertThat(rows(second, "SELECT * FROM shop.v"))
                .containsExactlyInAnyOrder("+I[8, x]", "+I[12, x]");
        assertThat(second.explainSql("SELECT a FROM shop.t", ExplainDetail.ESTIMATED_COST))
                .contains("rowcount = 3.0");
        assertThatThrownBy(() -> second.executeSql("DROP DATABASE shop"))
                .rootCause()
                .hasMessageContaining("not empty");
        second.executeSql("DROP FUNCTION shop.twice");
        second.executeSql("ALTER TABLE shop.feed RENAME TO shop.source");
        assertThat(rows(first, "SHOW TABLES FROM shop"))
                .containsExactly("+I[source]", "+I[t]", "+I[v]");
    }

    @Test
    void insertFillsDefaultsAndAnEmptyOverwriteEmptiesTheTable() throws Exception {
        Warehouse warehouse = Warehouse.open(directory.toString());
        warehouse.createTable(
                new TableName("default", "t"),
                TableDefinition.builder(
                                List.of(
                                        ColumnDefinition.of("a", SqlType.INT)
                                                .withDefault(DefaultValue.literal("7")),
                                        ColumnDefinition.of("b", SqlType.varchar(2))))
                        .build());
        TableEnvironment session = session();

        session.executeSql("INSERT INTO t (b) VALUES ('ok')").await();

        assertThat(rows(session, "SELECT * FROM t")).containsExactly("+I[7, ok]");

        session.executeSql("INSERT OVERWRITE t SELECT * FROM t WHERE a + 1 < 0").await();
        assertThat(warehouse.table(new TableName("default", "t")).snapshot().rowCount()).isZero();
    }

    @Test
    void smallInsertsAreCompacted() throws Exception {
        TableEnvironment session = session();
        session.executeSql("CREATE TABLE t (a INT) DISTRIBUTED BY HASH(a) INTO 1 BUCKETS");
        for (int value = 0; value < 4; value++) {
            session.executeSql("INSERT INTO t VALUES (%d)".formatted(value)).await();
        }

        assertThat(
                        Warehouse.open(directory.toString())
                                .table(new TableName("default", "t"))
                                .snapshot()
                                .files())
                .singleElement()
                .matches(file -> file.rows() == 4);
    }

    private TableEnvironment session() {
        TableEnvironment session =
                TableEnvironment.create(
                        EnvironmentSettings.newInstance()
                                .inBatchMode()
                                .withConfiguration(LocalFlink.configuration())
                                .build());
        session.executeSql(
                "CREATE CATALOG m WITH ('type' = 'mullion', 'warehouse' = '" + directory + "')");
        session.useCatalog("m");
        return session;
    }

    private static List<String> rows(TableEnvironment session, String query) {
        return CollectionUtil.iteratorToList(session.executeSql(query).collect()).stream()
                .map(Object::toString)
                .toList();
    }
}
