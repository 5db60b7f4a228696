package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import dev.mullion.store.io.FileErrors;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * One pass over text files, on all cores. It sees every value, so that no late one can break a
 * guess, and finds where workers may start to read.
 *
 * @param allQuoted whether the files quote fields that need no quotes, and leave none without
 */
record Survey(List<Piece> pieces, List<SurveyedColumn> columns, long emptyRows, boolean allQuoted) {
    static final long PIECE_BYTES = 4 << 20;

    private static final int MAX_COLUMNS = 4096;

    /** The records that start from {@code start} up to, but not including, {@code end}. */
    record Piece(TextLayout layout, long start, long end, long firstLine, long rows)
            implements Serializable {}

    record SurveyedColumn(String name, ColumnGuess guess) {}

    private record Span(TextLayout layout, long start, long end) {}

    private record Findings(
            long start,
            long stop,
            long lines,
            long rows,
            long emptyRows,
            boolean endsWithTotal,
            boolean allQuoted,
            List<SurveyedColumn> columns) {}

    /**
     * Each span is first read from the line after its nominal start. That guess is wrong only if
     * the line break was inside quotes, which shows when the span before it ends elsewhere.
     */
    static Survey of(List<TextLayout> layouts, FileOptions options, long pieceBytes) {
        List<Span> spans =
                layouts.stream().flatMap(file -> spans(file, pieceBytes).stream()).toList();
        List<Optional<Findings>> guesses =
                spans.parallelStream().map(span -> guess(span, options)).toList();
        List<Piece> pieces = new ArrayList<>();
        Map<String, SurveyedColumn> columns = new LinkedHashMap<>();
        long offset = 0;
        long line = 0;
        long emptyRows = 0;
        boolean total = false;
        boolean allQuoted = true;
        for (int index = 0; index < spans.size(); index++) {
            Span span = spans.get(index);
            if (span.start == span.layout.start()) {
                offset = span.start;
                line = span.layout.firstLine();
                total = false;
            }
            long start = offset;
            Findings found =
                    guesses.get(index)
                            .filter(guess -> guess.start == start)
                            .orElseGet(() -> read(span, start, options));
            if (found.rows > 0) {
                pieces.add(new Piece(span.layout, start, span.end, line, found.rows));
                total = found.endsWithTotal;
            }
            if (total && span.end == Long.MAX_VALUE && options.totalRow() == null) {
                throw TotalRow.question(span.layout.file());
            }
            found.columns.forEach(column -> merge(column, columns));
            offset = found.stop;
            line += found.lines;
            emptyRows += found.emptyRows;
            allQuoted &= found.allQuoted;
        }
        return new Survey(pieces, List.copyOf(columns.values()), emptyRows, allQuoted);
    }

    /** The name of a record's field. One with no name is named by its place, as in Doris. */
    static String columnName(List<String> names, int key) {
        return names.get(key).isBlank() ? "c" + (key + 1) : names.get(key).strip();
    }

    static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static void merge(SurveyedColumn column, Map<String, SurveyedColumn> columns) {
        SurveyedColumn known = columns.putIfAbsent(fold(column.name), column);
        if (known != null) {
            known.guess.merge(column.guess);
        }
    }

    private static List<Span> spans(TextLayout layout, long pieceBytes) {
        List<Span> spans = new ArrayList<>();
        long start = layout.start();
        for (;
                layout.splittable() && start + 2 * pieceBytes < layout.file().bytes();
                start += pieceBytes) {
            spans.add(new Span(layout, start, start + pieceBytes));
        }
        spans.add(new Span(layout, start, Long.MAX_VALUE));
        return spans;
    }

    private static Optional<Findings> guess(Span span, FileOptions options) {
        if (span.start == span.layout.start()) {
            return Optional.of(read(span, span.start, options));
        }
        try (CsvRecords lines =
                new CsvRecords(
                        span.layout.file(), CsvSyntax.LINES, List.of(), span.start - 1, span.end)) {
            lines.nextEvenIfBlank();
            return Optional.of(read(span, lines.offset(), options));
        } catch (IOException | UserError e) {
            // From a wrong start anything may fail. A real fault shows again from the right one.
            return Optional.empty();
        }
    }

    private static Findings read(Span span, long start, FileOptions options) {
        NullRule nulls = new NullRule(options);
        List<ColumnGuess> guesses = new ArrayList<>();
        long rows = 0;
        boolean total = false;
        boolean allQuoted = span.layout.quotesFreely();
        try (Records record = span.layout.open(start, span.end)) {
            for (; span.layout.nextRow(record, options); rows++) {
                grow(guesses, record, span, options);
                total = TotalRow.isLabelled(record, span.layout);
                allQuoted = allQuoted && !TextLayout.has(record, Records.Mark.BARE);
                for (int field = 0; record.problem == null && field < record.count; field++) {
                    if (!nulls.isMissing(record, field)) {
                        guesses.get(record.keys[field]).add(record, field);
                    }
                }
            }
            grow(guesses, record, span, options);
            guesses.forEach(ColumnGuess::finish);
            List<SurveyedColumn> columns = new ArrayList<>();
            for (int key = 0; key < guesses.size(); key++) {
                // A column with neither name nor values is a stray separator.
                if (guesses.get(key).hasValues() || !record.names().get(key).isBlank()) {
                    columns.add(
                            new SurveyedColumn(columnName(record.names(), key), guesses.get(key)));
                }
            }
            return new Findings(
                    start,
                    record.offset(),
                    record.lines(),
                    rows,
                    record.emptyRows,
                    total,
                    allQuoted,
                    columns);
        } catch (IOException e) {
            throw FileErrors.unreadable(span.layout.file().path(), e);
        }
    }

    private static void grow(
            List<ColumnGuess> guesses, Records record, Span span, FileOptions options) {
        while (guesses.size() < record.names().size()) {
            if (guesses.size() == MAX_COLUMNS) {
                throw new UserError(
                        "%s has more than %d columns."
                                .formatted(span.layout.file().path(), MAX_COLUMNS));
            }
            guesses.add(new ColumnGuess(options));
        }
    }
}
