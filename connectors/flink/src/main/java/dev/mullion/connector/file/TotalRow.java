package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import java.io.IOException;
import java.util.List;

/** A spreadsheet's closing row of totals, which would double every sum if it were data. */
final class TotalRow {
    private TotalRow() {}

    /** The offset at which the file's rows end. */
    static long endOfData(TextFile file, CsvSyntax syntax, long start, FileOptions options)
            throws IOException {
        if (!Boolean.TRUE.equals(options.totalRow())) {
            return Long.MAX_VALUE;
        }
        long lastStart = start;
        try (CsvRecords records = new CsvRecords(file, syntax, List.of(), start, Long.MAX_VALUE)) {
            for (long offset = start; records.next(); offset = records.offset()) {
                lastStart = offset;
            }
        }
        return lastStart;
    }

    /** Whether a record starts with a label such as "Total". Quotes that are rare make it data. */
    static boolean isLabelled(Records record, TextLayout layout) {
        return record.count > 1
                && layout.csv() != null
                && (record.marks[0] == Records.Mark.BARE || layout.quotesFreely())
                && SpreadsheetText.isTotal(record.data, record.starts[0], record.lengths[0]);
    }

    static UserError question(TextFile file) {
        return new UserError(
                ("The last row of %s looks like a total. Set the option 'total_row' to true to"
                                + " leave it out, or to false to keep it.")
                        .formatted(file.path()));
    }
}
