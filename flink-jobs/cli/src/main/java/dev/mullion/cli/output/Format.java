package dev.mullion.cli.output;

import java.io.Writer;

/** The values of {@code --format}. */
public enum Format {
    TABLE,
    CSV,
    TSV,
    JSON;

    /**
     * @param vertical whether the statement ended in {@code \G}, which only tables heed
     */
    public Printer printer(Writer out, boolean vertical) {
        return switch (this) {
            case TABLE -> vertical ? new VerticalPrinter(out) : new TablePrinter(out);
            case CSV -> new DelimitedPrinter(out, ',', DelimitedPrinter::csvField);
            case TSV -> new DelimitedPrinter(out, '\t', DelimitedPrinter::tsvField);
            case JSON -> new JsonPrinter(out);
        };
    }
}
