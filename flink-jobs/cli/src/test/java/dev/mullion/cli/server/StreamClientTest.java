package dev.mullion.cli.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MySQL's clients read a stream as a result that does not end. */
@ExtendWith(SharedServer.class)
@Timeout(120)
class StreamClientTest {
    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void changesArriveUntilTheQueryIsKilled(String driver, ServerProcess server) throws Exception {
        String table = "followed_by_" + driver;
        try (Connection writer = server.connect("mysql");
                Connection reader = server.connect(driver);
                Statement statement = reader.createStatement()) {
            Jdbc.run(writer, "CREATE TABLE %s (k INT, v INT) UNIQUE KEY (k)".formatted(table));
            Jdbc.run(reader, "SET 'execution.runtime-mode' = 'streaming'");
            String id = Jdbc.rows(reader, "SELECT connection_id()").get(0);
            statement.setFetchSize(driver.equals("mysql") ? Integer.MIN_VALUE : 1);
            Jdbc.run(writer, "INSERT INTO %s VALUES (1, 10)".formatted(table));
            ResultSet changes = statement.executeQuery("SELECT v FROM " + table);
            assertThat(next(changes)).isEqualTo("+I 10");
            Jdbc.run(writer, "UPDATE %s SET v = 11".formatted(table));
            assertThat(List.of(next(changes), next(changes))).containsExactly("-U 10", "+U 11");
            Jdbc.run(writer, "KILL QUERY " + id);
            assertThatThrownBy(changes::next).hasMessageContaining("cancelled");
            assertThat(Jdbc.rows(reader, "SELECT 1")).containsExactly("+I|1");
            Jdbc.run(writer, "DROP TABLE " + table);
        }
    }

    private static String next(ResultSet changes) throws SQLException {
        assertThat(changes.next()).isTrue();
        return changes.getString("op") + " " + changes.getInt("v");
    }
}
