package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** Notices a spreadsheet's closing row of totals, which would double every sum if it were data. */
final class TotalRow {
    private static final int TAIL_BYTES = 1 << 14;
    private static final Pattern LABEL = Pattern.compile("(?i)\\s*(grand )?totals?:?\\s*");

    private TotalRow() {}

    /**
     * The offset at which the file's rows end. A compressed file is only read for it on request.
     */
    static long endOfData(TextFile file, CsvSyntax syntax, long start, FileOptions options)
            throws IOException {
        Boolean declared = options.totalRow();
        boolean known = declared != null;
        if (Boolean.FALSE.equals(declared) || (!known && !file.seekable())) {
            return Long.MAX_VALUE;
        }
        long from = known ? start : Math.max(start, file.bytes() - TAIL_BYTES);
        long lastStart = from;
        boolean labelled = false;
        // The tail may start inside quotes, so there they are taken for text.
        CsvSyntax cut =
                known
                        ? syntax
                        : new CsvSyntax(
                                syntax.separator(),
                                FileOptions.NO_BYTE,
                                FileOptions.NO_BYTE,
                                false);
        try (CsvRecords records = new CsvRecords(file, cut, List.of(), from, Long.MAX_VALUE)) {
            for (long offset = from; records.next(); offset = records.offset()) {
                lastStart = offset;
                labelled =
                        !known
                                && records.count > 1
                                && LABEL.matcher(records.text(0).replace("\"", "")).matches();
            }
        }
        if (labelled) {
            throw new UserError(
                    ("The last row of %s looks like a total. Set the option 'total_row' to true to"
                                    + " leave it out, or to false to keep it.")
                            .formatted(file.path()));
        }
        return known ? lastStart : Long.MAX_VALUE;
    }
}
