package dev.mullion.benchmarks;

import java.nio.file.Path;

/** Text for the standard SQL of DuckDB and Flink. */
final class Sql {
    private Sql() {}

    static String string(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }
}
