package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Works out a CSV file's separator and header from its first records. */
final class CsvSniffer {
    private static final int SAMPLE_RECORDS = 100;
    private static final int MAX_TITLE_RECORDS = 20;
    private static final int MAX_UNIT_LENGTH = 12;

    private static final List<Integer> SEPARATORS =
            List.of((int) '\t', (int) ';', (int) ',', (int) '|');

    private final TextFile file;
    private final FileOptions options;
    private long start;
    private long firstLine;
    private List<Integer> separators;

    /** One record of the sample, and where the next one starts. */
    private record Row(
            List<String> cells,
            List<Records.Mark> marks,
            boolean malformed,
            long line,
            long nextOffset,
            long nextLine) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isBlank()).count();
        }

        boolean startsFieldsWithSpaces() {
            return IntStream.range(1, cells.size())
                    .allMatch(
                            at ->
                                    marks.get(at) == Records.Mark.BARE
                                            && cells.get(at).startsWith(" "));
        }

        boolean hasNeedlessQuotes() {
            return IntStream.range(0, cells.size())
                    .anyMatch(at -> marks.get(at) == Records.Mark.QUOTED && isPlain(cells.get(at)));
        }

        private static boolean isPlain(String cell) {
            byte[] text = cell.getBytes(StandardCharsets.UTF_8);
            return cell.matches("(?U)[\\w .-]+")
                    && !SpreadsheetText.isDoubtful(text, 0, text.length)
                    && !SpreadsheetText.needsGuard(text, 0, text.length);
        }

        boolean allLabels() {
            return cells.stream().noneMatch(ColumnGuess::looksLikeData);
        }
    }

    private record Sample(CsvSyntax syntax, List<Row> rows) {
        /** The most common number of fields; of two equally common, the larger. */
        int width() {
            List<Integer> widths = rows.stream().map(row -> row.cells.size()).toList();
            return widths.stream()
                    .max(
                            Comparator.comparing(
                                            (Integer width) -> Collections.frequency(widths, width))
                                    .thenComparing(width -> width))
                    .orElse(0);
        }

        long regularRows() {
            int width = width();
            return width < 2
                    ? 0
                    : rows.stream()
                            .filter(row -> !row.malformed && row.cells.size() == width)
                            .count();
        }
    }

    private CsvSniffer(TextFile file, FileOptions options) {
        this.file = file;
        this.options = options;
        separators = options.separator() == null ? SEPARATORS : List.of(options.separator());
    }

    /**
     * @param named whether the file has a header
     */
    static TextLayout layout(TextFile file, FileOptions options, boolean named) throws IOException {
        CsvSniffer sniffer = new CsvSniffer(file, options);
        sniffer.findStart();
        Sample sample = sniffer.bestSample();
        if (!named || sample.rows.isEmpty()) {
            List<String> names =
                    IntStream.rangeClosed(1, sample.width()).mapToObj(at -> "c" + at).toList();
            return sniffer.layout(sample, names, sniffer.start, sniffer.firstLine, false);
        }
        Row header = options.skipLines() == null ? findHeader(sample) : sample.rows.get(0);
        Row last = sniffer.lastOfHeader(sample, header);
        return sniffer.layout(
                sample,
                sniffer.names(header),
                last.nextOffset,
                last.nextLine,
                !header.equals(sample.rows.get(0)));
    }

    private TextLayout layout(
            Sample sample, List<String> names, long from, long line, boolean titled)
            throws IOException {
        CsvSyntax syntax = sample.syntax;
        return new TextLayout(
                file,
                syntax,
                names,
                from,
                TotalRow.endOfData(file, syntax, from, options),
                line,
                titled,
                sample.rows.stream().anyMatch(Row::hasNeedlessQuotes),
                false);
    }

    private void findStart() throws IOException {
        try (CsvRecords lines = TextLayout.skipLines(file, options)) {
            start = lines.offset();
            firstLine = lines.lines() + 1;
            // Excel's way to name the separator.
            if (lines.next() && lines.text(0).matches("sep=\\p{ASCII}")) {
                separators = List.of((int) lines.text(0).charAt("sep=".length()));
                start = lines.offset();
                firstLine = lines.lines() + 1;
            }
        }
    }

    private Sample bestSample() throws IOException {
        List<Sample> samples = new ArrayList<>();
        for (int separator : separators) {
            samples.add(sample(new CsvSyntax(separator, options.quote(), options.escape(), false)));
        }
        Sample best = Collections.max(samples, Comparator.comparingLong(Sample::regularRows));
        if (best.regularRows() == 0) {
            // One column: a stray semicolon or tab in it is text.
            return samples.get(Math.max(0, separators.indexOf((int) ',')));
        }
        boolean padded =
                best.rows.stream()
                        .filter(row -> row.cells.size() == best.width())
                        .limit(1)
                        .allMatch(Row::startsFieldsWithSpaces);
        CsvSyntax syntax = best.syntax;
        return padded
                ? sample(new CsvSyntax(syntax.separator(), syntax.quote(), syntax.escape(), true))
                : best;
    }

    private Sample sample(CsvSyntax syntax) throws IOException {
        List<Row> rows = new ArrayList<>();
        try (CsvRecords records = new CsvRecords(file, syntax, List.of(), start, Long.MAX_VALUE)) {
            while (rows.size() < SAMPLE_RECORDS && records.next()) {
                rows.add(
                        new Row(
                                IntStream.range(0, records.count).mapToObj(records::text).toList(),
                                List.of(Arrays.copyOf(records.marks, records.count)),
                                records.problem != null,
                                firstLine + records.line,
                                records.offset(),
                                firstLine + records.lines()));
            }
        }
        return new Sample(syntax, rows);
    }

    /**
     * Passes over a title: mostly empty rows, followed by a full row of labels that has numbers or
     * dates below it. Without that evidence the first row is the header.
     */
    private static Row findHeader(Sample sample) {
        List<Row> rows = sample.rows;
        int width = sample.width();
        int at = 0;
        while (at < Math.min(MAX_TITLE_RECORDS, rows.size() - 1)
                && (rows.get(at).filled() <= Math.max(width / 2, Math.min(2, width - 1))
                        || rows.get(at).cells.get(0).startsWith("# "))) {
            at++;
        }
        Row candidate = rows.get(at);
        boolean evident =
                candidate.allLabels()
                        && candidate.filled() > rows.get(0).filled()
                        && rows.stream().skip(at + 1L).anyMatch(row -> !row.allLabels());
        return evident || isBelowLoneTitle(rows, at, width) ? candidate : rows.get(0);
    }

    /** A first row with only its first cell, above a full row of labels or a gap, is no header. */
    private static boolean isBelowLoneTitle(List<Row> rows, int at, int width) {
        Row candidate = rows.get(at);
        return at > 0
                && rows.get(0).filled() == 1
                && !rows.get(0).cells.get(0).isBlank()
                && candidate.filled() == width
                && (candidate.allLabels() || candidate.line > rows.get(at - 1).nextLine);
    }

    /** The header, or a row of units below it. */
    private Row lastOfHeader(Sample sample, Row header) {
        List<Row> below = sample.rows.subList(sample.rows.indexOf(header) + 1, sample.rows.size());
        if (options.unitsRow() == null && looksLikeUnits(below)) {
            throw new UserError(
                    ("%s, line %d: the row looks like the units of the columns. Set the option 'units_row'"
                                    + " to true to leave it out, or to false to keep it. If it is the header, set 'skip_lines'.")
                            .formatted(file.path(), below.get(0).line));
        }
        return Boolean.TRUE.equals(options.unitsRow()) && !below.isEmpty() ? below.get(0) : header;
    }

    /** Whether the first row has only short words, each above a column of numbers or dates. */
    private boolean looksLikeUnits(List<Row> rows) {
        if (rows.size() < 3 || rows.get(0).cells.size() < 2 || !rows.get(0).allLabels()) {
            return false;
        }
        List<String> cells = rows.get(0).cells;
        List<Row> data = rows.subList(1, rows.size());
        return !cells.stream().allMatch(this::isNoValue)
                && IntStream.range(0, cells.size())
                        .filter(at -> !isNoValue(cells.get(at)))
                        .allMatch(
                                at ->
                                        cells.get(at).length() <= MAX_UNIT_LENGTH
                                                && holdsData(data, at));
    }

    private boolean holdsData(List<Row> rows, int column) {
        List<String> values =
                rows.stream()
                        .filter(row -> column < row.cells.size())
                        .map(row -> row.cells.get(column))
                        .filter(cell -> !isNoValue(cell))
                        .toList();
        return values.size() > 1 && values.stream().allMatch(ColumnGuess::looksLikeData);
    }

    private boolean isNoValue(String cell) {
        return SpreadsheetText.looksMissing(cell) || cell.equals(options.nullValue());
    }

    private List<String> names(Row header) {
        if (header.malformed
                || header.cells.stream().anyMatch(cell -> cell.matches("(?s).*[\\x00\\uFFFD].*"))) {
            throw new UserError(
                    ("%s, line %d: the header is not CSV in %s. Check its quotes, or set the option"
                                    + " 'format', 'encoding' or 'skip_lines'.")
                            .formatted(file.path(), header.line, file.encoding()));
        }
        return ColumnNames.distinct(
                header.cells.stream().map(cell -> cell.replace('\u00A0', ' ').strip()).toList());
    }
}
