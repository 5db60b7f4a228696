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

    /** Names the Parquet files in a folder of Mullion's, whose columns are known by position. */
    void view(String name, String columns, Path folder) throws SQLException {
        execute(
                "CREATE VIEW %s %s AS FROM read_parquet(%s, hive_partitioning = false)"
                        .formatted(
                                name,
                                columns.replaceAll(" [A-Z]+(\\(\\d+\\))?", ""),
                                Sql.string(folder.resolve("**/*.parquet"))));
    }
}
