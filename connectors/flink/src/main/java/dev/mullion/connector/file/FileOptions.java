package dev.mullion.connector.file;

import dev.mullion.connector.Arguments;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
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
                choice(arguments, "format", "csv", "csv_with_names", "json", "parquet")
                        .map(name -> FileFormat.valueOf(name.toUpperCase(Locale.ROOT)))
                        .orElse(null),
                character(arguments, "column_separator").orElse(null),
                character(arguments, "enclose").orElse((int) '"'),
                character(arguments, "escape").orElse(NO_BYTE),
                arguments.text("skip_lines").isPresent() ? (int) skipLines : null,
                encoding(arguments),
                arguments.text("null_value").orElse(null),
                choice(arguments, "decimal_separator", ".", ",")
                        .map(mark -> mark.equals(".") ? Spelling.POINT : Spelling.COMMA)
                        .orElse(null),
                choice(arguments, "date_order", "dmy", "mdy")
                        .map(
                                order ->
                                        order.equals("dmy")
                                                ? Spelling.DAY_FIRST
                                                : Spelling.MONTH_FIRST)
                        .orElse(null),
                flag(arguments, "total_row").orElse(null),
                flag(arguments, "keep_empty_rows").orElse(false),
                flag(arguments, "all_text").orElse(false));
    }

    private static Optional<Boolean> flag(Arguments arguments, String key) {
        return choice(arguments, key, "true", "false").map(Boolean::valueOf);
    }

    private static Optional<String> choice(Arguments arguments, String key, String... choices) {
        Optional<String> value = arguments.text(key).map(text -> text.toLowerCase(Locale.ROOT));
        if (value.isPresent() && !List.of(choices).contains(value.get())) {
            throw arguments.invalid(key, "one of '" + String.join("', '", choices) + "'");
        }
        return value;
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
