package dev.mullion.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table of a TPC generator.
 *
 * @param columns each column's name and SQL type
 */
record TpcTable(String name, List<Map.Entry<String, String>> columns, Generator generator) {
    private static final int PARTS = Runtime.getRuntime().availableProcessors();

    /** Gives a part of the rows, counted from 1, each as its values with bars between them. */
    interface Generator {
        Stream<String> lines(int part, int parts);
    }

    /** The column list of CREATE TABLE. */
    String definition() {
        return joined("%s %s", "(", ")");
    }

    /** Writes the rows into a folder, and returns the query with which DuckDB reads them. */
    String write(Path folder) {
        String files =
                IntStream.rangeClosed(1, PARTS)
                        .parallel()
                        .mapToObj(part -> Sql.string(write(folder, part)))
                        .collect(Collectors.joining(", "));
        return "FROM read_csv([%s], delim = '|', quote = '', auto_detect = false, columns = %s)"
                .formatted(files, joined("%s: '%s'", "{", "}"));
    }

    private Path write(Path folder, int part) {
        Path file = folder.resolve("part" + part + ".tbl");
        try (Writer out = Files.newBufferedWriter(file)) {
            for (Iterator<String> lines = generator.lines(part, PARTS).iterator();
                    lines.hasNext(); ) {
                out.append(lines.next()).append('\n');
            }
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String joined(String format, String start, String end) {
        return columns.stream()
                .map(column -> format.formatted(column.getKey(), column.getValue()))
                .collect(Collectors.joining(", ", start, end));
    }
}
