package dev.mullion.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.mullion.sql.job.ResultColumn;
import java.io.CharArrayWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of JSON. Its start is held back, so a query that fails early prints only its error. Once
 * rows have gone out, the line ends in {@code "error"} in place of {@code "seconds"}.
 */
final class JsonPrinter implements Printer {
    private static final int HELD_CHARACTERS = 1 << 20;

    private final Writer out;
    private final CharArrayWriter held = new CharArrayWriter();
    private final JsonGenerator json;
    private List<ResultColumn> columns = List.of();
    private boolean rowsSent;

    JsonPrinter(Writer out) {
        this.out = out;
        try {
            this.json = Cells.JSON.createGenerator(held);
            json.writeStartObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void columns(List<ResultColumn> columns) throws IOException {
        this.columns = columns;
        json.writeArrayFieldStart("columns");
        for (ResultColumn column : columns) {
            json.writeString(column.name());
        }
        json.writeEndArray();
        json.writeArrayFieldStart("rows");
    }

    @Override
    public void row(@Nullable Object[] values) throws IOException {
        json.writeStartArray();
        for (int i = 0; i < values.length; i++) {
            Cells.write(json, values[i], columns.get(i).type());
        }
        json.writeEndArray();
        if (held.size() > HELD_CHARACTERS) {
            flush();
        }
    }

    @Override
    public void flush() throws IOException {
        json.flush();
        held.writeTo(out);
        held.reset();
        rowsSent = true;
    }

    @Override
    public void end(double seconds) throws IOException {
        json.writeEndArray();
        finish(seconds);
    }

    @Override
    public void affected(long rows, double seconds) throws IOException {
        json.writeNumberField("affected", rows);
        finish(seconds);
    }

    @Override
    public void failed(String message) throws IOException {
        JsonPrinter line = rowsSent ? this : new JsonPrinter(out);
        while (line.json.getOutputContext().getNestingDepth() > 1) {
            line.json.writeEndArray();
        }
        line.json.writeStringField("error", message);
        line.finish();
    }

    private void finish(double seconds) throws IOException {
        json.writeNumberField(
                "seconds", BigDecimal.valueOf(seconds).setScale(4, RoundingMode.HALF_UP));
        finish();
    }

    private void finish() throws IOException {
        json.writeEndObject();
        json.writeRaw('\n');
        json.close();
        held.writeTo(out);
    }
}
