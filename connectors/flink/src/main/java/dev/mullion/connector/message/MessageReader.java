package dev.mullion.connector.message;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.Column;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.load.Defaults;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the rows of messages as a block with one column of text for each field. */
public abstract sealed class MessageReader permits CsvMessages, JsonMessages {
    final BytesColumnBuilder[] fields;
    final List<ColumnDefinition> columns;
    private final ZoneId zone;

    /** Hears of each row once it has been added, and may then {@link #build}. */
    public interface Listener {
        /**
         * @param problem why the row is malformed, in which case its fields are NULL
         */
        void added(@Nullable String problem) throws IOException;
    }

    MessageReader(List<ColumnDefinition> columns, ZoneId zone) {
        this.columns = columns;
        this.zone = zone;
        fields = new BytesColumnBuilder[columns.size()];
        Arrays.setAll(fields, field -> new BytesColumnBuilder());
    }

    /** Leaves the message as it is. */
    public abstract void read(byte[] message, Listener listener) throws IOException;

    /** Returns the rows so far and starts the next block. */
    public final Block build() {
        int rows = fields[0].size();
        return new Block(
                rows, Arrays.stream(fields).map(BytesColumnBuilder::build).toArray(Column[]::new));
    }

    final void addDefault(int field) {
        ColumnDefinition column = columns.get(field);
        String text =
                column.defaultValue() == null ? null : Defaults.text(column, Instant.now(), zone);
        if (text == null) {
            fields[field].appendNull();
        } else {
            fields[field].append(text.getBytes(StandardCharsets.UTF_8));
        }
    }

    final void addMalformed(String problem, Listener listener) throws IOException {
        for (BytesColumnBuilder field : fields) {
            field.appendNull();
        }
        listener.added(problem);
    }
}
