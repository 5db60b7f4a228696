package dev.mullion.connector.file;

import dev.mullion.connector.Arguments;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about some files. A null is left to be worked out from the files.
 *
 * @param quote the byte around a CSV field, or {@link #NO_BYTE}
 * @param escape the byte that makes the next one in a quoted field literal, or {@link #NO_BYTE}
 * @param skipLines the lines above the header or the first row
 * @param totalRow whether the last row is a total, to be left out
 * @param keepEmptyRows whether a CSV row with only empty fields is a row of NULLs
 * @param unitsRow whether the row below the header gives units, and is to be left out
 * @param trimSpaces whether text without quotes loses the spaces around it
 * @param dropUnits whether $5 and 5 kg are the number 5
 * @param forSpreadsheet whether an apostrophe before a text only marks it as one
 * @param allText whether every column is read as a string
 */
record FileOptions(
        @Nullable FileFormat format,
        @Nullable Integer separator,
        int quote,
        int escape,
        @Nullable Integer skipLines,
        String encoding,
        @Nullable String nullValue,
        @Nullable Spelling numbers,
        @Nullable Spelling dates,
        @Nullable Boolean totalRow,
        boolean keepEmptyRows,
        @Nullable Boolean unitsRow,
        @Nullable Boolean trimSpaces,
        boolean dropUnits,
        boolean forSpreadsheet,
        boolean allText)
        implements Serializable {

    /** Equal to no byte. */
    static final int NO_BYTE = 256;

    private static final Set<String> KNOWN =
            Set.of(
                    "format",
                    "column_separator",
                    "enclose",
                    "escape",
                    "skip_lines",
                    "encoding",
                    "null_value",
                    "decimal_separator",
                    "date_order",
                    "total_row",
                    "keep_empty_rows",
                    "units_row",
                    "trim_spaces",
                    "drop_units",
                    "for_spreadsheet",
                    "all_text");

    /** Doris needs these; here they change nothing, as the files themselves show the answer. */
    private static final Set<String> NEEDLESS =
            Set.of(
                    "backend_id",
                    "shared_storage",
                    "compress_type",
                    "line_delimiter",
                    "trim_double_quotes",
                    "read_json_by_line",
                    "strip_outer_array");

    static final FileOptions NONE = of(new Arguments("", Map.of()));

    static FileOptions only(String key, String value) {
        return of(new Arguments("", Map.of(key, value)));
    }

    /**
     * @param others further keys that the caller reads
     */
    static FileOptions of(Arguments arguments, String... others) {
        Set<String> allowed = new HashSet<>(KNOWN);
        allowed.addAll(List.of(others));
        arguments.without(NEEDLESS).allowOnly(allowed);
        if (!arguments.text("line_delimiter").orElse("\n").matches("(\\\\[rn]|[\r\n]){1,2}")) {
            throw arguments.invalid("line_delimiter", "\\n, \\r\\n or \\r");
        }
        long skipLines = arguments.integer("skip_lines").orElse(0);
        if (skipLines < 0 || skipLines > Integer.MAX_VALUE) {
            throw arguments.invalid("skip_lines", "0 or more");
        }
        return new FileOptions(
                arguments
                        .choice("format", "csv", "csv_with_names", "json", "parquet")
                        .map(name -> FileFormat.valueOf(name.toUpperCase(Locale.ROOT)))
                        .orElse(null),
                character(arguments, "column_separator").orElse(null),
                character(arguments, "enclose").orElse((int) '"'),
                character(arguments, "escape").orElse(NO_BYTE),
                arguments.text("skip_lines").isPresent() ? (int) skipLines : null,
                encoding(arguments),
                arguments.text("null_value").orElse(null),
                arguments
                        .choice("decimal_separator", ".", ",")
                        .map(mark -> mark.equals(".") ? Spelling.POINT : Spelling.COMMA)
                        .orElse(null),
                arguments
                        .choice("date_order", "dmy", "mdy", "serial")
                        .map(
                                order ->
                                        switch (order) {
                                            case "dmy" -> Spelling.DAY_FIRST;
                                            case "mdy" -> Spelling.MONTH_FIRST;
                                            default -> Spelling.SERIAL;
                                        })
                        .orElse(null),
                arguments.flag("total_row").orElse(null),
                arguments.flag("keep_empty_rows").orElse(false),
                arguments.flag("units_row").orElse(null),
                arguments.flag("trim_spaces").orElse(null),
                arguments.flag("drop_units").orElse(false),
                arguments.flag("for_spreadsheet").orElse(false),
                arguments.flag("all_text").orElse(false));
    }

    private static Optional<Integer> character(Arguments arguments, String key) {
        return arguments
                .text(key)
                .map(
                        text -> {
                            if (text.matches("[\\x00-\\x7F&&[^\\r\\n]]?")) {
                                return text.isEmpty() ? NO_BYTE : text.codePointAt(0);
                            } else if (text.matches("\\\\?x[0-7]\\p{XDigit}")) {
                                return Integer.parseInt(text.substring(text.length() - 2), 16);
                            } else if (text.equals("\\t") || text.equalsIgnoreCase("tab")) {
                                return (int) '\t';
                            }
                            throw arguments.invalid(
                                    key, "one ASCII character, \\t or such as \\x01");
                        });
    }

    private static String encoding(Arguments arguments) {
        try {
            return arguments
                    .text("encoding")
                    .map(Charset::forName)
                    .orElse(StandardCharsets.UTF_8)
                    .name();
        } catch (IllegalArgumentException e) {
            throw arguments.invalid("encoding", "the name of an encoding, such as windows-1252");
        }
    }
}
