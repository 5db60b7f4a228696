package dev.mullion.cli.server;

import static dev.mullion.cli.server.Jdbc.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What each driver's {@link DatabaseMetaData} tells a user who may read only part of a database.
 */
@ExtendWith(SharedServer.class)
class MetadataTest {
    private static final String DATABASE = "browsed";

    @BeforeAll
    static void createTables(ServerProcess server) throws SQLException {
        try (Connection root = server.connect("mariadb")) {
            Jdbc.run(
                    root,
                    "CREATE DATABASE browsed",
                    "CREATE TABLE browsed.items (id INT NOT NULL, name VARCHAR(20) DEFAULT 'x' COMMENT 'shown', price DECIMAL(8,2),"
                            + " added DATETIME(3), day DATE, notes STRING, weight DOUBLE) UNIQUE KEY (id) DISTRIBUTED BY HASH (id)",
                    "CREATE TABLE browsed.hidden (id INT)",
                    "CREATE VIEW browsed.total AS SELECT count(*) AS n FROM browsed.hidden",
                    "CREATE USER browser IDENTIFIED BY 'pw'",
                    "GRANT SELECT ON browsed.items TO browser",
                    "GRANT SELECT ON browsed.total TO browser");
        }
    }

    @AfterAll
    static void dropTables(ServerProcess server) throws SQLException {
        try (Connection root = server.connect("mariadb")) {
            Jdbc.run(root, "DROP USER browser", "DROP DATABASE browsed FORCE");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void aReaderBrowsesWhatIsGranted(String client, ServerProcess server) throws SQLException {
        try (Connection connection = server.connect(client, "browser", "pw")) {
            DatabaseMetaData about = connection.getMetaData();
            assertAll(
                    () ->
                            assertThat(rows(about.getCatalogs()))
                                    .containsExactly(DATABASE, "information_schema"),
                    () ->
                            assertThat(
                                            rows(
                                                    about.getTables(
                                                            DATABASE,
                                                            null,
                                                            "%",
                                                            new String[] {"TABLE", "VIEW"}),
                                                    "TABLE_NAME",
                                                    "TABLE_TYPE"))
                                    .containsExactly("items|TABLE", "total|VIEW"),
                    () ->
                            assertThat(
                                            rows(
                                                    about.getTables(null, null, "ite%", null),
                                                    "TABLE_CAT",
                                                    "TABLE_NAME"))
                                    .containsExactly("browsed|items"),
                    () ->
                            assertThat(
                                            rows(
                                                    about.getColumns(DATABASE, null, "%", "%"),
                                                    "COLUMN_NAME",
                                                    "DATA_TYPE",
                                                    "IS_NULLABLE"))
                                    .containsExactly(
                                            "id|" + Types.INTEGER + "|NO",
                                            "name|" + Types.VARCHAR + "|YES",
                                            "price|" + Types.DECIMAL + "|YES",
                                            "added|" + Types.TIMESTAMP + "|YES",
                                            "day|" + Types.DATE + "|YES",
                                            "notes|" + Types.LONGVARCHAR + "|YES",
                                            "weight|" + Types.DOUBLE + "|YES",
                                            "n|" + Types.BIGINT + "|NO"),
                    () ->
                            assertThat(
                                            rows(
                                                    about.getColumns(
                                                            DATABASE, null, "items", "price"),
                                                    "COLUMN_SIZE",
                                                    "DECIMAL_DIGITS"))
                                    .containsExactly("8|2"),
                    () ->
                            assertThat(
                                            rows(
                                                    about.getColumns(
                                                            DATABASE, null, "items", "name"),
                                                    "COLUMN_SIZE",
                                                    "REMARKS"))
                                    .containsExactly("20|shown"),
                    () ->
                            assertThat(
                                            rows(
                                                    about.getPrimaryKeys(DATABASE, null, "items"),
                                                    "COLUMN_NAME",
                                                    "KEY_SEQ"))
                                    .containsExactly("id|1"),
                    () ->
                            assertThat(
                                            rows(
                                                    about.getIndexInfo(
                                                            DATABASE, null, "items", true, false),
                                                    "INDEX_NAME",
                                                    "COLUMN_NAME"))
                                    .containsExactly("PRIMARY|id"),
                    () ->
                            assertThat(
                                            rows(
                                                    about.getBestRowIdentifier(
                                                            DATABASE, null, "items", 0, true),
                                                    "COLUMN_NAME"))
                                    .containsExactly("id"),
                    () ->
                            assertThat(
                                            rows(
                                                    about.getTablePrivileges(
                                                            DATABASE, null, "items"),
                                                    "PRIVILEGE"))
                                    .containsExactly("SELECT"),
                    () ->
                            assertThat(
                                            rows(
                                                    about.getColumnPrivileges(
                                                            DATABASE, null, "items", "%")))
                                    .isEmpty(),
                    () ->
                            assertThat(rows(about.getVersionColumns(DATABASE, null, "items")))
                                    .isEmpty(),
                    () ->
                            assertThat(rows(about.getImportedKeys(DATABASE, null, "items")))
                                    .isEmpty(),
                    () ->
                            assertThat(rows(about.getExportedKeys(DATABASE, null, "items")))
                                    .isEmpty(),
                    () ->
                            assertThat(
                                            rows(
                                                    about.getCrossReference(
                                                            DATABASE, null, "items", DATABASE, null,
                                                            "items")))
                                    .isEmpty(),
                    () -> assertThat(rows(about.getProcedures(DATABASE, null, "%"))).isEmpty(),
                    () ->
                            assertThat(rows(about.getProcedureColumns(DATABASE, null, "%", "%")))
                                    .isEmpty(),
                    () -> assertThat(rows(about.getFunctions(DATABASE, null, "%"))).isEmpty(),
                    () ->
                            assertThat(rows(about.getFunctionColumns(DATABASE, null, "%", "%")))
                                    .isEmpty(),
                    () -> assertThat(rows(about.getSchemas())).isEmpty(),
                    () -> assertThat(rows(about.getUDTs(DATABASE, null, "%", null))).isEmpty(),
                    () -> assertThat(about.getSQLKeywords()).contains("RLIKE"),
                    () -> assertThat(about.getUserName()).startsWith("browser"));
        }
    }
}
