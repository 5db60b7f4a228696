package dev.mullion.benchmarks;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Statements over JDBC. */
class Jdbc implements Engine {
    private static final int FETCH_ROWS = 10_000;

    private final Connection connection;

    Jdbc(Connection connection) {
        this.connection = connection;
    }

    @Override
    public final void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public final Checksum query(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(FETCH_ROWS);
            try (ResultSet result = statement.executeQuery(sql)) {
                Checksum.Builder checksum = new Checksum.Builder();
                @Nullable Object[] row = new Object[result.getMetaData().getColumnCount()];
                while (result.next()) {
                    for (int column = 0; column < row.length; column++) {
                        row[column] = result.getObject(column + 1);
                    }
                    checksum.add(row);
                }
                return checksum.build();
            }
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
}
