package dev.mullion.cli.output;

import dev.mullion.sql.job.ResultColumn;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** CSV and TSV: a line of column names, then a line for each row. */
final class DelimitedPrinter implements Printer {
    private final Writer out;
    private final char separator;
    private final UnaryOperator<@Nullable String> field;
    private final StringBuilder line = new StringBuilder();
    private List<ResultColumn> columns = List.of();
    private boolean headerPrinted;

    DelimitedPrinter(Writer out, char separator, UnaryOperator<@Nullable String> field) {
        this.out = out;
        this.separator = separator;
        this.field = field;
    }

    /** RFC 4180. NULL is an empty field and the empty string a quoted one. */
    static String csvField(@Nullable String text) {
        if (text == null) {
            return "";
        }
        boolean plain = !text.isEmpty() && !text.equals("\\N") && !containsAny(text, "\",\n\r");
        return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
    }

    /** As {@code mysql --batch} writes it. */
    static String tsvField(@Nullable String text) {
        if (text == null) {
            return "NULL";
        }
        return text.replace("\\", "\\\\")
                .replace("\t", "\\t")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\0", "\\0");
    }

    @Override
    public void columns(List<ResultColumn> columns) {
        this.columns = columns;
    }

    @Override
    public void row(@Nullable Object[] values) throws IOException {
        printHeader();
        for (int i = 0; i < values.length; i++) {
            add(Cells.text(values[i], columns.get(i).type()));
        }
        endLine();
    }

    @Override
    public void flush() throws IOException {
        printHeader();
    }

    @Override
    public void end(double seconds) throws IOException {
        printHeader();
    }

    /** It waits for the first row, so that a query that fails at once prints nothing. */
    private void printHeader() throws IOException {
        if (!headerPrinted) {
            headerPrinted = true;
            columns.forEach(column -> add(column.name()));
            endLine();
        }
    }

    private void add(@Nullable String text) {
        line.append(field.apply(text)).append(separator);
    }

    private void endLine() throws IOException {
        line.setCharAt(line.length() - 1, '\n');
        out.append(line);
        line.setLength(0);
    }

    private static boolean containsAny(String text, String characters) {
        for (int i = 0; i < characters.length(); i++) {
            if (text.indexOf(characters.charAt(i)) >= 0) {
                return true;
            }
        }
        return false;
    }
}
