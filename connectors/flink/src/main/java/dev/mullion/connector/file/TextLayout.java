package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one text file is cut into records.
 *
 * @param csv null for JSON
 * @param names the fields of a CSV record
 * @param start the offset of the first record
 * @param end no record starts at or after this offset
 * @param firstLine the line of the first record, from 1
 * @param titled whether rows above the header were taken for a title
 * @param quotesFreely whether fields that need no quotes have them, so that quotes mean nothing
 * @param document whether JSON objects share lines or span them
 */
record TextLayout(
        TextFile file,
        @Nullable CsvSyntax csv,
        List<String> names,
        long start,
        long end,
        long firstLine,
        boolean titled,
        boolean quotesFreely,
        boolean document)
        implements Serializable {

    static TextLayout json(TextFile file, FileOptions options) throws IOException {
        try (CsvRecords lines = skipLines(file, options)) {
            long start = lines.offset();
            long firstLine = lines.lines() + 1;
            return new TextLayout(
                    file,
                    null,
                    List.of(),
                    start,
                    Long.MAX_VALUE,
                    firstLine,
                    false,
                    false,
                    isDocument(file, start));
        }
    }

    /** Opens the file as plain lines, after those that the user asked to skip. */
    static CsvRecords skipLines(TextFile file, FileOptions options) throws IOException {
        if (head(file, 0).startsWith("```")) {
            throw new UserError(
                    "%s starts with a Markdown code fence. Remove that line, and the one that closes it."
                            .formatted(file.path()));
        }
        CsvRecords lines = new CsvRecords(file, CsvSyntax.LINES, List.of(), 0, Long.MAX_VALUE);
        int wanted = options.skipLines() == null ? 0 : options.skipLines();
        boolean more = true;
        while (more && lines.lines() < wanted) {
            more = lines.nextEvenIfBlank();
        }
        return lines;
    }

    /** Moves to the next record that is a row. One of empty strings, written with care, is. */
    boolean nextRow(Records record, FileOptions options) throws IOException {
        while (record.next()) {
            if (!record.empty
                    || options.keepEmptyRows()
                    || (!quotesFreely && has(record, Records.Mark.QUOTED))) {
                return true;
            }
            record.emptyRows++;
        }
        return false;
    }

    static boolean has(Records record, Records.Mark mark) {
        return Arrays.asList(record.marks).subList(0, record.count).contains(mark);
    }

    boolean splittable() {
        return file.seekable() && !document;
    }

    Records open(long from, long to) throws IOException {
        if (csv != null) {
            return new CsvRecords(file, csv, names, from, Math.min(to, end));
        }
        return document ? JsonRecords.document(file, from) : JsonRecords.lines(file, from, to);
    }

    private static boolean isDocument(TextFile file, long start) throws IOException {
        return head(file, start).matches("(?s)\\s*(\\[|\\{([^\\r\\n]*[,{\\[])?[ \\t]*[\\r\\n]).*");
    }

    private static String head(TextFile file, long start) throws IOException {
        try (InputStream in = file.open(start)) {
            return new String(in.readNBytes(256), StandardCharsets.UTF_8);
        }
    }
}
