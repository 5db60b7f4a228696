package dev.mullion.cli.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Short forms of JDBC's calls. A row is its values with a bar between them. */
final class Jdbc {
    /** It would run for days. */
    static final String ENDLESS =
            "SELECT max(number * 3 % 7) FROM numbers(\"number\" = \"100000000000000\")";

    private Jdbc() {}

    static long run(Connection connection, String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
            return statement.getLargeUpdateCount();
        }
    }

    static List<String> rows(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return rows(statement.executeQuery(sql));
        }
    }

    /** The named columns, or else all. */
    static List<String> rows(ResultSet result, String... columns) throws SQLException {
        List<String> rows = new ArrayList<>();
        int width = columns.length > 0 ? columns.length : result.getMetaData().getColumnCount();
        while (result.next()) {
            StringJoiner row = new StringJoiner("|");
            for (int i = 0; i < width; i++) {
                row.add(
                        columns.length > 0
                                ? result.getString(columns[i])
                                : result.getString(i + 1));
            }
            rows.add(row.toString());
        }
        return rows;
    }

    static void assertFails(ThrowingCallable call, int code, String state, String message) {
        Throwable thrown = catchThrowableOfType(Exception.class, call);
        SQLException failure =
                (SQLException)
                        (thrown instanceof SQLException || thrown == null
                                ? thrown
                                : thrown.getCause());
        assertThat((Throwable) failure).hasMessageContaining(message);
        assertThat(failure.getErrorCode() + " " + failure.getSQLState())
                .as(failure.getMessage())
                .isEqualTo(code + " " + state);
    }

    static <T> Future<T> inBackground(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    /** The test's own time limit ends the wait. */
    static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(20);
        }
    }

    /** Waits until so many connections run this statement. */
    static void awaitRunning(Connection observer, String sql, int count) throws Exception {
        await(
                () ->
                        rows(observer, "SHOW FULL PROCESSLIST").stream()
                                        .filter(row -> row.endsWith("|" + sql))
                                        .count()
                                == count);
    }
}
