package dev.mullion.cli.server;

import static dev.mullion.cli.server.Jdbc.assertFails;
import static dev.mullion.cli.server.Jdbc.rows;
import static dev.mullion.cli.server.Jdbc.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.script.StatementReader;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Connector/J and MariaDB's driver against the server. */
@ExtendWith(SharedServer.class)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DriversTest {
    private final ServerProcess server;

    DriversTest(ServerProcess server) {
        this.server = server;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"mysql?useServerPrepStmts=true&emulateUnsupportedPstmts=false", "mariadb"})
    void runsTheTourAndBrowsesIt(String client) throws Exception {
        try (Connection connection = server.connect(client)) {
            List<String> rows = new ArrayList<>();
            for (String sql : StatementReader.split(Files.readString(ServerProcess.TOUR))) {
                try (PreparedStatement statement = connection.prepareStatement(sql)) {
                    if (statement.execute()) {
                        rows.addAll(rows(statement.getResultSet()));
                    }
                }
            }
            assertThat(rows)
                    .containsSubsequence(
                            "Porto|3|490.00",
                            "Lisbon|4|315.50",
                            "Harbour|2031-03-05|160.00",
                            "Station|50.5",
                            "home|3|2",
                            "jam|1",
                            "tea|9");

            DatabaseMetaData about = connection.getMetaData();
            assertThat(about.getDatabaseProductVersion()).contains("Mullion");
            assertThat(rows(about.getCatalogs())).contains("mullion_tour");
            assertThat(
                            rows(
                                    about.getTables("mullion_tour", null, "s%", null),
                                    "TABLE_NAME",
                                    "TABLE_TYPE"))
                    .containsExactlyInAnyOrder(
                            "sales|TABLE", "shops|TABLE", "stock|TABLE", "shares|VIEW");
            assertThat(
                            rows(
                                    about.getColumns("mullion_tour", null, "sales", "%"),
                                    "COLUMN_NAME",
                                    "TYPE_NAME",
                                    "COLUMN_SIZE",
                                    "IS_NULLABLE",
                                    "REMARKS"))
                    .containsExactly(
                            "day|DATE|10|NO|",
                            "shop|VARCHAR|20|NO|",
                            "amount|DECIMAL|8|YES|NULL when the till was down");
            assertThat(rows(about.getPrimaryKeys("mullion_tour", null, "stock"), "COLUMN_NAME"))
                    .containsExactly("item");
            assertThat(
                            rows(
                                    about.getIndexInfo("mullion_tour", null, "stock", true, true),
                                    "COLUMN_NAME"))
                    .containsExactly("item");
            assertThat(rows(about.getImportedKeys("mullion_tour", null, "sales"))).isEmpty();
            assertThat(rows(about.getExportedKeys("mullion_tour", null, "sales"))).isEmpty();
            assertThat(rows(about.getProcedures("mullion_tour", null, "%"))).isEmpty();
            assertThat(rows(about.getFunctions("mullion_tour", null, "%"))).isEmpty();
            assertThat(about.getSQLKeywords()).isNotNull();
            assertThat(about.getUserName()).startsWith("root");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql",
                "mysql?useCursorFetch=true&defaultFetchSize=1&emulateUnsupportedPstmts=false",
                "mariadb",
                "mariadb?useServerPrepStmts=true"
            })
    void valuesOfEveryTypeComeBackAsTheyWereBound(String client) throws Exception {
        byte[] bytes = new byte[70_000];
        new Random(1).nextBytes(bytes);
        String text = "'); DROP TABLE kinds; -- \\ \" ? \0 \n 北京 😀";
        List<Object> values =
                List.of(
                        true,
                        -128,
                        Short.MIN_VALUE,
                        Integer.MIN_VALUE,
                        Long.MIN_VALUE,
                        0.1f,
                        -1.5e300,
                        new BigDecimal("-12345678901234567890123456789.012345678"),
                        LocalDate.of(2031, 2, 28),
                        LocalDateTime.of(2031, 2, 28, 23, 59, 58, 123_456_000),
                        LocalTime.of(14, 5, 9),
                        text,
                        text.repeat(500),
                        bytes);
        try (Connection connection = server.connect(client)) {
            run(
                    connection,
                    "DROP TABLE IF EXISTS kinds",
                    "CREATE TABLE kinds (id INT NOT NULL, a BOOLEAN, b TINYINT, c SMALLINT, d INT, e BIGINT, f FLOAT, g DOUBLE, h DECIMAL(38,9),"
                            + " i DATE, j DATETIME(6), k TIME, l VARCHAR(50), m STRING, n BLOB)");
            PreparedStatement insert =
                    connection.prepareStatement(
                            "INSERT INTO kinds VALUES (? + 0" + ", ?".repeat(values.size()) + ")");
            insert.setInt(1, 1);
            for (int i = 0; i < values.size(); i++) {
                insert.setObject(i + 2, values.get(i));
            }
            assertThat(insert.executeUpdate()).isOne();
            insert.setInt(1, 2);
            insert.setCharacterStream(values.size(), new StringReader(text.repeat(500)));
            insert.setBinaryStream(values.size() + 1, new ByteArrayInputStream(bytes));
            insert.executeUpdate();
            insert.setInt(1, 3);
            for (int i = 0; i < values.size(); i++) {
                insert.setNull(i + 2, Types.NULL);
            }
            insert.executeUpdate();

            PreparedStatement select =
                    connection.prepareStatement(
                            "SELECT * FROM kinds WHERE (l = ? AND i = ?) OR l IS NULL ORDER BY id LIMIT ?");
            select.setString(1, text);
            select.setObject(2, LocalDate.of(2031, 2, 28));
            select.setInt(3, 3);
            ResultSet result = select.executeQuery();
            for (int row = 1; row <= 3; row++) {
                assertThat(result.next()).isTrue();
                assertThat(result.getInt(1)).isEqualTo(row);
                for (int i = 0; i < values.size(); i++) {
                    Object bound = values.get(i);
                    assertThat(
                                    row == 3
                                            ? result.getObject(i + 2)
                                            : result.getObject(i + 2, bound.getClass()))
                            .isEqualTo(row == 3 ? null : bound);
                }
            }
            assertThat(shapes(result.getMetaData(), 1, 4, 6, 7, 8, 9, 10, 13))
                    .containsExactly(
                            "INTEGER NOT NULL",
                            "SMALLINT",
                            "BIGINT",
                            "REAL",
                            "DOUBLE",
                            "DECIMAL 38,9",
                            "DATE",
                            "VARCHAR 50,0");
        }
    }

    private static List<String> shapes(ResultSetMetaData columns, int... chosen)
            throws SQLException {
        List<String> shapes = new ArrayList<>();
        for (int i : chosen) {
            JDBCType type = JDBCType.valueOf(columns.getColumnType(i));
            boolean sized = type == JDBCType.DECIMAL || type == JDBCType.VARCHAR;
            shapes.add(
                    type
                            + (sized
                                    ? " " + columns.getPrecision(i) + "," + columns.getScale(i)
                                    : "")
                            + (columns.isNullable(i) == ResultSetMetaData.columnNoNulls
                                    ? " NOT NULL"
                                    : ""));
        }
        return shapes;
    }

    @Test
    void markersStandWhereverValuesDo() throws Exception {
        try (Connection connection =
                server.connect("mysql?useServerPrepStmts=true&emulateUnsupportedPstmts=false")) {
            run(connection, "CREATE TABLE marked (k INT, v VARCHAR(9)) UNIQUE KEY (k)");
            assertThat(
                            bound(
                                            connection,
                                            "INSERT INTO marked VALUES (? + 1, upper(?)), (? + 1, upper(?)), (?, '?')",
                                            0,
                                            "a",
                                            1,
                                            "b",
                                            3)
                                    .executeUpdate())
                    .isEqualTo(3);
            assertThat(
                            bound(
                                            connection,
                                            "UPDATE marked SET v = concat(v, ?) WHERE k IN (?, ?)",
                                            "'",
                                            1,
                                            3)
                                    .executeUpdate())
                    .isEqualTo(2);
            assertThat(
                            bound(connection, "DELETE FROM marked WHERE v = ?", "x' OR '1")
                                    .executeUpdate())
                    .isZero();
            PreparedStatement query =
                    bound(
                            connection,
                            "SELECT v, lag(k, ?) OVER (ORDER BY k), ? + 1 FROM marked ORDER BY k LIMIT ?, ?",
                            2,
                            41,
                            1,
                            5);
            assertThat(rows(query.executeQuery())).containsExactly("B|null|42", "?'|1|42");
            assertThat(query.getMetaData().getColumnLabel(3)).isEqualTo("? + 1");
            assertThat(
                            connection
                                    .prepareStatement("SELECT v FROM marked WHERE k = ?")
                                    .getMetaData()
                                    .getColumnTypeName(1))
                    .isEqualTo("VARCHAR");
            assertFails(
                    () -> connection.prepareStatement("SELECT w FROM marked WHERE k = ?"),
                    1054,
                    "42S22",
                    "Unknown column 'w'");
            assertFails(
                    () -> bound(connection, "SELECT 1 LIMIT ?", "1; --").executeQuery(),
                    1105,
                    "HY000",
                    "LIMIT takes a whole number");
            assertFails(
                    () -> bound(connection, "CREATE VIEW v AS SELECT ? AS a", 1).execute(),
                    1105,
                    "HY000",
                    "it can have no ?");
            assertFails(
                    () -> run(connection, "SELECT ?"),
                    1105,
                    "HY000",
                    "only in a prepared statement");
        }
    }

    private static PreparedStatement bound(Connection connection, String sql, Object... values)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mysql?sslMode=REQUIRED",
                "mysql?sslMode=DISABLED&defaultAuthenticationPlugin=caching_sha2_password",
                "mariadb?sslMode=trust",
                "mariadb"
            })
    void onlyTheRightPasswordGetsIn(String client) throws Exception {
        try (Connection connection = server.connect(client)) {
            assertThat(rows(connection, "SHOW STATUS LIKE 'Ssl_cipher'").get(0))
                    .matches(
                            client.matches(".*(REQUIRED|trust)")
                                    ? "Ssl_cipher\\|TLS_.+"
                                    : "Ssl_cipher\\|");
        }
        assertFails(
                () -> server.connect(client, "root", "guess"),
                1045,
                "28000",
                "Access denied for user 'root'");
        assertFails(
                () -> server.connect(client, "root", ""), 1045, "28000", "(using password: NO)");
        assertFails(
                () -> server.connect(client, "nobody", ServerProcess.PASSWORD),
                1045,
                "28000",
                "Access denied for user 'nobody'");
    }

    @Test
    void errorsHaveMySqlsCodes() throws Exception {
        assertFails(
                () -> server.connect("mariadb/nowhere"),
                1049,
                "42000",
                "Unknown database 'nowhere'");
        try (Connection connection = server.connect("mariadb")) {
            run(connection, "CREATE TABLE coded (a TINYINT NOT NULL, b CHAR(1))");
            for (String expected :
                    List.of(
                            "1064 42000 SELEC 1",
                            "1064 42000 SELECT 1; SELECT 2",
                            "1146 42S02 SELECT * FROM nothing",
                            "1146 42S02 INSERT INTO nothing VALUES (1)",
                            "1054 42S22 SELECT c FROM coded",
                            "1052 23000 SELECT a FROM coded x, coded y",
                            "1305 42000 SELECT nothing(1)",
                            "1193 HY000 SELECT @@nothing",
                            "1231 42000 SET time_zone = 'Mars'",
                            "1007 HY000 CREATE DATABASE `default`",
                            "1050 42S01 CREATE TABLE coded (a INT)",
                            "1136 21S01 INSERT INTO coded VALUES (1)",
                            "1048 23000 INSERT INTO coded VALUES (NULL, '')",
                            "1406 22001 INSERT INTO coded VALUES (1, 'ab')",
                            "1264 22003 INSERT INTO coded VALUES (300, '')",
                            "1366 22007 INSERT INTO coded VALUES ('x', '')",
                            "1690 22003 SELECT 9223372036854775807 + 1",
                            "1242 21000 SELECT (SELECT number FROM numbers('number' = '2'))",
                            "1235 42000 INSERT IGNORE INTO coded VALUES (1, '')",
                            "1094 HY000 KILL 99999")) {
                String[] parts = expected.split(" ", 3);
                assertFails(
                        () -> run(connection, parts[2]), Integer.parseInt(parts[0]), parts[1], " ");
            }
        }
    }

    @Test
    void severalStatementsRunUpToTheFirstError() throws Exception {
        try (Connection connection = server.connect("mysql?allowMultiQueries=true");
                Statement statement = connection.createStatement()) {
            assertThat(
                            statement.execute(
                                    "SET GLOBAL wait_timeout = 99; SELECT ';'; SELECT @@wait_timeout;"))
                    .isFalse();
            assertThat(statement.getMoreResults()).isTrue();
            assertThat(rows(statement.getResultSet())).containsExactly(";");
            assertThat(statement.getMoreResults()).isTrue();
            assertThat(rows(statement.getResultSet())).containsExactly("99");
            assertFails(
                    () -> statement.execute("SET @a = 1; SELECT nothing; SET @a = 2"),
                    1054,
                    "42S22",
                    "nothing");
            assertThat(rows(connection, "SELECT @a")).containsExactly("1");
            statement.execute("LOCK TABLES t READ");
            assertThat((Throwable) statement.getWarnings())
                    .hasMessageContaining("No lock is taken");
            statement.execute("SET sql_select_limit = 1");
            assertThat(rows(statement.executeQuery("VALUES (1), (2)"))).hasSize(1);
            assertThat(rows(statement.executeQuery("VALUES (1), (2), (3) LIMIT 2"))).hasSize(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void aRollbackNeverPretends(String client) throws Exception {
        try (Connection connection = server.connect(client)) {
            run(connection, "DROP TABLE IF EXISTS ledger", "CREATE TABLE ledger (a INT)");
            connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            connection.setAutoCommit(false);
            run(connection, "INSERT INTO ledger VALUES (1)");
            connection.commit();
            assertFails(
                    () -> run(connection, "INSERT INTO ledger VALUES (1, 2)"),
                    1136,
                    "21S01",
                    "Column count");
            connection.rollback();
            run(connection, "INSERT INTO ledger VALUES (2)");
            assertFails(connection::rollback, 1196, "HY000", "Nothing was rolled back");
            connection.setAutoCommit(true);
            run(connection, "START TRANSACTION READ ONLY");
            assertFails(() -> run(connection, "DELETE FROM ledger"), 1792, "25006", "READ ONLY");
            run(
                    connection,
                    "ROLLBACK",
                    "INSERT INTO ledger VALUES (3)",
                    "SET SESSION TRANSACTION READ ONLY");
            assertThat(rows(connection, "SELECT @@transaction_read_only")).containsExactly("1");
            assertThat(rows(connection, "SELECT sum(a), @@transaction_isolation FROM ledger"))
                    .containsExactly("6|SERIALIZABLE");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql?allowLoadLocalInfile=true", "mariadb?allowLocalInfile=true"})
    void anAccountLoadsItsOwnFiles(String client, @TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("rows.txt"), "7\tseven\n".repeat(50_000));
        Path bad = Files.writeString(folder.resolve("bad.txt"), "1\tone\nx\ttwo\n");
        String load = "LOAD DATA LOCAL INFILE '%s' INTO TABLE %s";
        try (Connection root = server.connect("mysql")) {
            run(
                    root,
                    "DROP USER IF EXISTS loader",
                    "DROP DATABASE IF EXISTS inbox",
                    "CREATE DATABASE inbox",
                    "CREATE TABLE inbox.taken (n INT, word STRING)",
                    "CREATE TABLE inbox.shut LIKE inbox.taken",
                    "CREATE USER loader IDENTIFIED BY 'pw'",
                    "GRANT INSERT ON inbox.taken TO loader");
            try (Connection loader = server.connect(client, "loader", "pw")) {
                assertThat(run(loader, load.formatted(file, "inbox.taken"))).isEqualTo(50_000);
                assertThat(
                                run(
                                        loader,
                                        load.formatted(
                                                file, "inbox.taken (@n, word) SET n = @n + 1")))
                        .isEqualTo(50_000);
                assertFails(
                        () -> run(loader, load.formatted(bad, "inbox.taken")),
                        1366,
                        client.startsWith("mysql") ? "22001" : "22007",
                        bad + ", line 2: in column 'n', 'x' is not a number");
                assertFails(
                        () ->
                                run(
                                        loader,
                                        load.formatted(bad, "inbox.taken FIELDS ENCLOSED BY '1'")),
                        1105,
                        "HY000",
                        "never closes");
                assertFails(
                        () -> run(loader, load.formatted(file, "inbox.shut")),
                        1142,
                        "42000",
                        "Access denied");
                assertFails(
                        () ->
                                run(
                                        loader,
                                        load.formatted(
                                                file,
                                                "inbox.taken (n, @w) SET word = (SELECT max(word) FROM inbox.shut)")),
                        1142,
                        "42000",
                        "Access denied");
                assertFails(
                        () -> run(loader, "KILL " + rows(root, "SELECT connection_id()").get(0)),
                        1142,
                        "42000",
                        "only an administrator");
                assertThat(rows(loader, "SHOW PROCESSLIST"))
                        .isNotEmpty()
                        .allMatch(row -> row.contains("|loader|"));
            }
            assertFails(
                    () -> run(root, load.formatted(file, "inbox.taken")),
                    3948,
                    "42000",
                    "The client sends no files");
            assertThat(rows(root, "SELECT count(*), sum(n), max(word) FROM inbox.taken"))
                    .containsExactly("100000|750000|seven");
        }
    }

    @Test
    void aResetOrANewUserStartsAFreshSession() throws Exception {
        try (Connection connection = server.connect("mysql")) {
            var driver = connection.unwrap(com.mysql.cj.jdbc.JdbcConnection.class);
            run(connection, "CREATE USER guest IDENTIFIED BY 'pw'", "SET @a = 1");
            driver.changeUser("guest", "pw");
            assertThat(rows(connection, "SELECT @a, current_user()").get(0))
                    .matches("null\\|'?guest.*");
            assertFails(() -> driver.changeUser("root", "pw"), 1045, "28000", "Access denied");
        }
        try (Connection connection = server.connect("mariadb")) {
            run(connection, "CREATE DATABASE kept", "SET @a = 1");
            connection.setCatalog("kept");
            connection
                    .unwrap(org.mariadb.jdbc.Connection.class)
                    .getClient()
                    .execute(org.mariadb.jdbc.message.client.ResetPacket.INSTANCE, true);
            assertThat(connection.isValid(0)).isTrue();
            assertThat(rows(connection, "SELECT @a, database()")).containsExactly("null|kept");
        }
    }

    @Test
    void aRowMaySpanPackets() throws Exception {
        // With its length, the value fills one packet exactly.
        int length = 0xFFFFFF - 4;
        try (Connection connection = server.connect("mariadb")) {
            assertThat(
                            rows(
                                    connection,
                                    "SELECT repeat('x', %d + CAST(number AS INT)) FROM numbers('number' = '2')"
                                            .formatted(length)))
                    .map(String::length)
                    .containsExactlyInAnyOrder(length, length + 1);
        }
    }
}
