package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import java.nio.file.Path;
import java.util.Locale;

/** The kinds of file that can be read. */
enum FileFormat {
    CSV,
    CSV_WITH_NAMES,
    JSON,
    PARQUET;

    static FileFormat byExtension(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return switch (name.substring(name.lastIndexOf('.') + 1)) {
            case "csv", "tsv", "tab", "psv", "txt" -> CSV_WITH_NAMES;
            case "json", "jsonl", "ndjson" -> JSON;
            case "parquet", "parq", "pq" -> PARQUET;
            default ->
                    throw new UserError(
                            ("The name of %s does not show its format. Set the option 'format' to"
                                            + " csv, csv_with_names, json or parquet.")
                                    .formatted(file));
        };
    }
}
