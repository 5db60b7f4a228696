package dev.mullion.sql.statement.file;

import dev.mullion.connector.Arguments;
import dev.mullion.connector.export.Encoding;
import dev.mullion.connector.export.ParquetEncoding;
import dev.mullion.connector.export.TextEncoding;
import dev.mullion.connector.export.TextEncoding.Quoting;
import dev.mullion.sql.grammar.MullionParser.OutfileContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Positions;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** The clauses of INTO OUTFILE, MySQL's or Doris's, and what the file's name adds to them. */
final class ExportClauses {
    private static final Set<String> CSV_PROPERTIES =
            Set.of("column_separator", "line_delimiter", "with_bom", "for_spreadsheet");

    private enum Format {
        CSV,
        CSV_WITH_NAMES,
        PARQUET,
        MYSQL
    }

    private final OutfileContext clause;
    private final String written;
    private final Format format;
    private final Path file;

    ExportClauses(OutfileContext clause) {
        this.clause = clause;
        written = Names.text(clause.file).replaceFirst("^file://", "");
        refuse(
                written.isEmpty() || written.matches("(?s)\\w+://.*"),
                "INTO OUTFILE writes to a disk. Give a path, or file:// and a path.");
        refuse(
                hasMySqlClauses() && (clause.format != null || clause.properties() != null),
                "Give FORMAT AS and PROPERTIES, or FIELDS and LINES, but not both kinds.");
        refuse(
                !TextClauses.charset(clause.characterSet()).equals(StandardCharsets.UTF_8),
                "Files are written in UTF-8. Leave CHARACTER SET out.");
        format = format();
        String ending = format == Format.PARQUET ? "_0.parquet" : "_0.csv";
        try {
            file =
                    Path.of(isPrefix() ? written + UUID.randomUUID() + ending : written)
                            .toAbsolutePath();
        } catch (InvalidPathException e) {
            throw Positions.error(clause, "The file's name is not valid: " + e.getReason() + ".");
        }
    }

    Path file() {
        return file;
    }

    /** Whether the statement is answered as Doris does, with a row that names the file. */
    boolean inDorisForm() {
        return clause.format != null || clause.properties() != null || endsAsPrefix();
    }

    Encoding encoding() {
        Map<String, String> given = new HashMap<>();
        if (clause.properties() != null) {
            clause.properties()
                    .propertyList()
                    .property()
                    .forEach(
                            entry ->
                                    given.put(
                                            Names.of(entry.name), TextClauses.text(entry.setting)));
        }
        Arguments properties = new Arguments("INTO OUTFILE", given);
        if (format == Format.PARQUET) {
            refuse(!given.isEmpty(), "A Parquet file takes no PROPERTIES. Leave them out.");
            refuse(named("gz"), "Parquet compresses itself. Leave .gz out of the name.");
            return new ParquetEncoding();
        }
        properties.allowOnly(CSV_PROPERTIES);
        return format == Format.MYSQL ? mySqlText() : csv(properties);
    }

    private Encoding csv(Arguments properties) {
        String separator = mark(properties, "column_separator", named("csv") ? "," : "\t");
        String lineEnd = mark(properties, "line_delimiter", "\n");
        boolean forSpreadsheet = properties.flag("for_spreadsheet").orElse(false);
        return new TextEncoding(
                separator,
                "\"",
                "",
                "",
                lineEnd,
                Quoting.DOUBTFUL_TEXT,
                format == Format.CSV_WITH_NAMES,
                properties.flag("with_bom").orElse(forSpreadsheet),
                forSpreadsheet,
                named("gz"));
    }

    private Encoding mySqlText() {
        TextClauses marks = new TextClauses(clause.fieldOption(), clause.lineOption());
        boolean optionally =
                clause.fieldOption().stream().anyMatch(option -> option.OPTIONALLY() != null);
        return new TextEncoding(
                marks.separator,
                marks.enclosure,
                marks.escape,
                marks.linePrefix,
                marks.lineEnd,
                optionally ? Quoting.TEXT : Quoting.ALL,
                false,
                false,
                false,
                named("gz"));
    }

    private static String mark(Arguments properties, String key, String usual) {
        String mark =
                properties
                        .text(key)
                        .orElse(usual)
                        .replace("\\t", "\t")
                        .replace("\\r", "\r")
                        .replace("\\n", "\n");
        if (mark.isEmpty() || mark.contains("\"") || mark.contains("\\") || mark.contains("N")) {
            throw properties.invalid(key, "one or more characters other than \", \\ and N");
        }
        return mark;
    }

    /** With no clause, a file is written as `mullion load` would read one of its name. */
    private Format format() {
        if (clause.format != null) {
            String name = Names.fold(Names.of(clause.format));
            return switch (name) {
                case "csv" -> Format.CSV;
                case "csv_with_names" -> Format.CSV_WITH_NAMES;
                case "parquet" -> Format.PARQUET;
                default ->
                        throw Positions.error(
                                clause.format,
                                "The format '%s' is not supported. Give CSV, CSV_WITH_NAMES or PARQUET."
                                        .formatted(name));
            };
        } else if (hasMySqlClauses()) {
            return Format.MYSQL;
        } else if (named("parquet")) {
            return Format.PARQUET;
        } else if (named("csv") || named("tsv")) {
            return Format.CSV_WITH_NAMES;
        }
        refuse(
                named("json|jsonl|ndjson|orc|xlsx?"),
                "Only CSV and Parquet can be written. Name the file for one of them.");
        return inDorisForm() ? Format.CSV : Format.MYSQL;
    }

    private boolean hasMySqlClauses() {
        return !clause.fieldOption().isEmpty() || !clause.lineOption().isEmpty();
    }

    /** In Doris the path is the start of a name. One with an extension is meant as all of it. */
    private boolean isPrefix() {
        return inDorisForm() && !written.matches("(?s).*\\.\\p{Alnum}+");
    }

    private boolean endsAsPrefix() {
        return written.endsWith("/") || written.endsWith("_");
    }

    private boolean named(String extension) {
        return written.matches("(?is).*\\.(" + extension + ")(\\.gz)?");
    }

    private void refuse(boolean present, String message) {
        if (present) {
            throw Positions.error(clause, message);
        }
    }
}
