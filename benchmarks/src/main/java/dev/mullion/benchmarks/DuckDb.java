package dev.mullion.benchmarks;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;

/** DuckDB in memory. It also generates the data for the others. */
final class DuckDb extends Jdbc {
    DuckDb(int threads, Path folder) throws SQLException {
        super(DriverManager.getConnection("jdbc:duckdb:"));
        execute("SET autoinstall_known_extensions = false");
        execute("SET threads = " + threads);
        execute("SET temp_directory = " + Sql.string(folder.resolve("duckdb")));
    }
}
