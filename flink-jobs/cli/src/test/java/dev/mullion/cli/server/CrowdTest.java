package dev.mullion.cli.server;

import static dev.mullion.cli.server.Jdbc.ENDLESS;
import static dev.mullion.cli.server.Jdbc.assertFails;
import static dev.mullion.cli.server.Jdbc.awaitRunning;
import static dev.mullion.cli.server.Jdbc.inBackground;
import static dev.mullion.cli.server.Jdbc.rows;
import static dev.mullion.cli.server.Jdbc.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Many connections at once, some of them greedy, slow or gone. */
@ExtendWith(SharedServer.class)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CrowdTest {
    private static final int LANES = 4;
    private static final String SMALL_JOB = "SELECT sum(number) FROM numbers('number' = '5')";

    private final ServerProcess server;

    CrowdTest(ServerProcess server) {
        this.server = server;
    }

    @Test
    void thirtyTwoConnectionsLoadAndQuery() throws Exception {
        try (Connection connection = server.connect("mariadb")) {
            run(
                    connection,
                    "CREATE TABLE crowd (who INT, n BIGINT) DISTRIBUTED BY HASH (n) BUCKETS 2");
            List<Future<Void>> clients =
                    IntStream.range(0, 32)
                            .mapToObj(who -> inBackground(() -> loadAndQuery(who)))
                            .toList();
            for (Future<Void> client : clients) {
                client.get();
            }
            assertThat(rows(connection, "SELECT count(*), count(DISTINCT who), sum(n) FROM crowd"))
                    .containsExactly("32032|32|16016000");
        }
    }

    private Void loadAndQuery(int who) throws SQLException {
        try (Connection connection = server.connect(who % 2 == 0 ? "mysql" : "mariadb")) {
            if (who % 8 == 0) {
                // These run stage by stage, and would take every slot that they could get.
                run(
                        connection,
                        "SET parallel_pipeline_task_num = 5, 'execution.batch-shuffle-mode' = 'ALL_EXCHANGES_BLOCKING'");
            } else if (who % 8 == 1) {
                assertFails(
                        () ->
                                run(
                                        connection,
                                        "SET @v = (SELECT sum(number + 9223372036854775806) FROM numbers('number' = '9'))"),
                        1690,
                        "22003",
                        "");
            }
            assertThat(
                            run(
                                    connection,
                                    "INSERT INTO crowd SELECT "
                                            + who
                                            + ", number FROM numbers('number' = '1000')"))
                    .isEqualTo(1000);
            run(connection, "INSERT INTO crowd VALUES (" + who + ", 1000)");
            // Each load is seen whole or not at all.
            List<String> seen =
                    rows(
                            connection,
                            "SELECT who, max(place) FROM (SELECT who, rank() OVER (PARTITION BY who ORDER BY n) AS place FROM crowd) r GROUP BY who");
            assertThat(seen).contains(who + "|1001").allMatch(row -> row.matches("\\d+\\|100[01]"));
            return null;
        }
    }

    @Test
    void killQueryEndsARunningOrAWaitingStatement() throws Exception {
        try (Connection admin = server.connect("mariadb")) {
            List<Connection> greedy = new ArrayList<>();
            List<String> ids = new ArrayList<>();
            List<Future<Long>> queries = new ArrayList<>();
            for (int i = 0; i <= LANES; i++) {
                Connection connection = server.connect("mariadb");
                greedy.add(connection);
                ids.add(rows(connection, "SELECT connection_id()").get(0));
                queries.add(
                        inBackground(
                                () ->
                                        run(
                                                connection,
                                                "SET parallel_pipeline_task_num = 1",
                                                ENDLESS)));
                awaitRunning(admin, ENDLESS, i + 1);
                if (i == 0) {
                    assertThat(rows(admin, SMALL_JOB)).containsExactly("10");
                }
            }
            assertFails(
                    () -> run(admin, "SET query_timeout = 1", SMALL_JOB),
                    3024,
                    "HY000",
                    "query_timeout");
            for (int i = LANES; i > 0; i--) {
                run(admin, "KILL QUERY " + ids.get(i));
                assertFails(queries.get(i)::get, 1317, "70100", "cancelled");
                assertThat(greedy.get(i).isValid(0)).isTrue();
                greedy.get(i).close();
            }
            run(admin, "SET query_timeout = 0", "KILL " + ids.get(0));
            assertThatThrownBy(queries.get(0)::get).hasMessageContaining("Socket error");
            awaitRunning(admin, ENDLESS, 0);
            assertThat(rows(admin, SMALL_JOB)).containsExactly("10");
        }
    }

    @Test
    void aClientThatVanishesCancelsItsQuery() throws Exception {
        try (Connection admin = server.connect("mariadb")) {
            try (RawClient client = new RawClient(server.port)) {
                client.logIn(ServerProcess.PASSWORD);
                client.send(0, "\3" + ENDLESS);
                awaitRunning(admin, ENDLESS, 1);
            }
            awaitRunning(admin, ENDLESS, 0);
            Connection encrypted = server.connect("mysql?sslMode=REQUIRED");
            Future<Long> query = inBackground(() -> run(encrypted, ENDLESS));
            awaitRunning(admin, ENDLESS, 1);
            encrypted.abort(Runnable::run);
            assertThatThrownBy(query::get).hasCauseInstanceOf(SQLException.class);
            awaitRunning(admin, ENDLESS, 0);
        }
    }

    @Test
    void readersThatPauseHoldUpNobodyAndLoseNothing() throws Exception {
        int count = 30_000;
        List<Connection> readers = new ArrayList<>();
        List<ResultSet> results = new ArrayList<>();
        for (int i = 0; i <= LANES; i++) {
            readers.add(server.connect("mariadb"));
            Statement statement = readers.get(i).createStatement();
            statement.setFetchSize(10);
            results.add(
                    statement.executeQuery(
                            "SELECT number, repeat('x', 1000 + CAST(number % 2 AS INT)) FROM numbers('number' = '"
                                    + count
                                    + "') ORDER BY 1"));
        }
        for (ResultSet result : results) {
            assertThat(rows(result, "number"))
                    .isEqualTo(IntStream.range(0, count).mapToObj(String::valueOf).toList());
        }
        for (Connection reader : readers) {
            reader.close();
        }
    }
}
