package dev.mullion.store;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** An independent reader and writer of Parquet. */
final class DuckDb {
    private DuckDb() {}

    /** Each row of the result, if there is one, as its values joined by a bar. */
    static List<String> query(String sql) throws SQLException {
        List<String> found = new ArrayList<>();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false");
            ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
            while (result != null && result.next()) {
                StringJoiner text = new StringJoiner("|");
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    text.add(String.valueOf(result.getObject(column)));
                }
                found.add(text.toString());
            }
        }
        return found;
    }
}
