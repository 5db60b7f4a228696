package dev.mullion.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** Queries by name, in SQL that all three engines take. */
final class TpcQueries {
    private static final int TPCH_QUERIES = 22;

    private TpcQueries() {}

    static Map<String, String> tpch() throws IOException {
        Map<String, String> queries = new LinkedHashMap<>();
        for (int number = 1; number <= TPCH_QUERIES; number++) {
            String text = read(TpchTable.class, "queries/q" + number + ".sql");
            queries.put("TPC-H %02d".formatted(number), withoutTrinoSyntax(text));
        }
        return queries;
    }

    /** In the file, each query follows a comment line with its name. */
    static Map<String, String> tpcds() throws IOException {
        Map<String, String> queries = new LinkedHashMap<>();
        for (String section : read(TpcQueries.class, "tpcds.sql").split("\n\n", -1)) {
            String[] parts = section.split("\n", 2);
            queries.put(parts[0].replace("-- ", ""), parts[1].replace(";", "").strip());
        }
        return queries;
    }

    /** Also makes the view of query 15 a WITH, and renames what is a keyword to Flink. */
    private static String withoutTrinoSyntax(String text) {
        return text.replaceAll("--.*", "")
                .replaceAll("decimal '([0-9.]+)'", "$1")
                .replaceAll("date\\(('[0-9-]+')\\)", "DATE $1")
                .replaceAll("\\bvalue\\b", "stock_value")
                .replaceAll("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                .replace(";", "")
                .strip();
    }

    private static String read(Class<?> beside, String name) throws IOException {
        try (InputStream file = Objects.requireNonNull(beside.getResourceAsStream(name), name)) {
            return new String(file.readAllBytes(), UTF_8);
        }
    }
}
