package dev.mullion.benchmarks;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** DuckDB on its own in-memory table. It also generates the data for the others. */
final class DuckDb implements Engine {
    /** Multiplying by these primes permutes the rows, so serial and ts are unique but unsorted. */
    private static final String EVENTS =
            """
            CREATE TABLE events AS SELECT
                i AS id,
                i * 2654435761 %% %1$d AS serial,
                TIMESTAMP '2024-01-01' + to_seconds(i * 1500450271 %% %1$d) AS ts,
                (hash(i, 'shop') %% 1000)::INT AS shop,
                (hash(hash(i), 'customer') %% (1 + %1$d // 10))::INT AS customer,
                (CASE WHEN hash(hash(i + 1)) %% 10 > 0 THEN 0 ELSE hash(hash(i + 2)) %% 1000 END)::INT AS tenant,
                CASE WHEN hash(hash(i * 3)) %% 100 > 0 THEN 'city-' || hash(hash(i * 5)) %% 500 END AS city,
                (CASE WHEN hash(hash(i * 7)) %% 20 > 0 THEN hash(hash(i * 11)) %% 10000 END)::INT AS amount,
                CASE WHEN hash(hash(i * 13)) %% 20 > 0 THEN hash(hash(i * 17)) %% 10000000 / 100 END AS price,
                (1 + hash(hash(i * 19)) %% 5)::INT AS weight
            FROM range(%1$d) numbers(i)
            """;

    private final Connection connection;

    DuckDb(long rows, int threads, Path folder) throws SQLException {
        connection = DriverManager.getConnection("jdbc:duckdb:");
        execute("SET autoinstall_known_extensions = false");
        execute("SET threads = " + threads);
        execute("SET temp_directory = " + Sql.string(folder.resolve("duckdb")));
        execute(EVENTS.formatted(rows));
    }

    /** The format follows from the file's extension. */
    Path export(Path file) throws SQLException {
        execute(
                "COPY events TO "
                        + Sql.string(file)
                        + (file.toString().endsWith(".csv") ? " (HEADER false)" : ""));
        return file;
    }

    @Override
    public Checksum run(Query query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query.sql())) {
            result.next();
            return new Checksum(result.getDouble(1), result.getLong(2));
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
