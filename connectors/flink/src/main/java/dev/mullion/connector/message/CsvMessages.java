package dev.mullion.connector.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.columnar.block.Columns;
import dev.mullion.connector.file.CsvRecords;
import dev.mullion.connector.file.Records;
import dev.mullion.store.definition.ColumnDefinition;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;

/**
 * Reads messages of delimited text, in which a bare {@code \N} is NULL. A table and its producers
 * do not change at the same moment, so a row may also have the fields of the earlier table.
 */
final class CsvMessages extends MessageReader {
    private static final byte[] NULL = "\\N".getBytes(UTF_8);

    private final CsvRecords record;
    private final boolean quotes;

    /** For each field, its place in a row; -1 if the row has none. */
    private final int[] places;

    private final int[] earlierPlaces;
    private final int earlierWidth;

    CsvMessages(
            MessageFormat.Csv format,
            List<ColumnDefinition> columns,
            List<String> earlier,
            ZoneId zone) {
        super(columns, zone);
        places = Columns.sequence(0, columns.size());
        earlierPlaces =
                columns.stream().mapToInt(column -> earlier.indexOf(column.name())).toArray();
        earlierWidth = earlier.size();
        quotes = !format.enclose().isEmpty();
        record =
                new CsvRecords(
                        format.separator().getBytes(UTF_8), format.enclose(), format.escape());
    }

    @Override
    public void read(byte[] message, Listener listener) throws IOException {
        record.pointTo(quotes ? message.clone() : message);
        while (record.nextEvenIfBlank()) {
            if (record.problem == null && record.count == 1 && isEmpty(0)) {
                continue;
            }
            int count = record.count;
            // A row between the present and a greater earlier width lacks an unknown column.
            while (record.count > earlierWidth && count > fields.length && isEmpty(count - 1)) {
                count--;
            }
            if (record.problem != null) {
                addMalformed(record.problem, listener);
            } else if (count == fields.length || record.count == earlierWidth) {
                addRow(
                        record.count == earlierWidth && earlierWidth != fields.length
                                ? earlierPlaces
                                : places);
                listener.added(null);
            } else {
                addMalformed(
                        "it has %d fields where %d are expected (check COLUMNS, and COLUMNS TERMINATED BY)"
                                .formatted(record.count, fields.length),
                        listener);
            }
        }
    }

    private void addRow(int[] layout) {
        for (int field = 0; field < fields.length; field++) {
            int at = layout[field];
            if (at < 0) {
                addDefault(field);
            } else if (record.holds(at, NULL) && record.marks[at] == Records.Mark.BARE) {
                fields[field].appendNull();
            } else {
                fields[field].append(record.data, record.starts[at], record.lengths[at]);
            }
        }
    }

    private boolean isEmpty(int field) {
        return record.lengths[field] == 0 && record.marks[field] == Records.Mark.BARE;
    }
}
