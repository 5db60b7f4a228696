package dev.mullion.connector.file;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumnBuilder;
import dev.mullion.connector.file.TextScan.Field;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.load.ColumnFiller;
import dev.mullion.store.load.Defaults;
import dev.mullion.store.load.RowProblems;
import dev.mullion.store.scan.BlockReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the records of one piece into blocks. */
final class TextReader implements BlockReader {
    static final String ENCODING_HINT = " (name the file's encoding with the option 'encoding')";

    private static final int BLOCK_BYTES = 4 << 20;
    private static final Pattern HEX_BYTES = Pattern.compile("0x\\p{XDigit}*");

    private final Survey.Piece piece;
    private final TextScan.Reading reading;
    private final Field[] fields;
    private final boolean[] holdsBytes;
    private final ColumnFiller[] fillers;
    private final @Nullable String[] defaults;
    private final NullRule nulls;
    private final boolean trimsSpaces;
    private final Records record;
    private final LongColumnBuilder lines = new LongColumnBuilder();

    /** For each of the file's names, the column that it fills, or -1. */
    private int[] columnOfKey = {};

    /** For each column, its field in the current record, or -1. */
    private final int[] fieldOfColumn;

    TextReader(Survey.Piece piece, TextScan.Reading reading) throws IOException {
        this.piece = piece;
        this.reading = reading;
        fields = reading.fields().toArray(Field[]::new);
        holdsBytes = new boolean[fields.length];
        fillers = new ColumnFiller[fields.length];
        defaults = new String[fields.length];
        for (int column = 0; column < fields.length; column++) {
            holdsBytes[column] =
                    fields[column].target().type().columnType().equals(ColumnType.BYTES);
            fillers[column] = new ColumnFiller(fields[column].target().type(), reading.zone());
            defaults[column] =
                    Defaults.text(fields[column].target(), reading.now(), reading.zone());
        }
        fieldOfColumn = new int[fields.length];
        nulls = new NullRule(reading.options());
        trimsSpaces = Boolean.TRUE.equals(reading.options().trimSpaces());
        record = piece.layout().open(piece.start(), piece.end());
    }

    @Override
    public @Nullable Block next() throws IOException {
        RowProblems problems = new RowProblems(BLOCK_ROWS);
        String place = piece.layout().file().path() + ", line";
        int rows = 0;
        for (long bytes = 0;
                rows < BLOCK_ROWS
                        && bytes < BLOCK_BYTES
                        && piece.layout().nextRow(record, reading.options());
                rows++) {
            bytes += addRecord(rows, problems);
            lines.append(piece.firstLine() + record.line);
            // A stray quote can swallow any number of good lines, which no tolerance may skip.
            boolean swallowed = record.problem != null && record.lines() - record.line > 1;
            if (swallowed || (!reading.withOrigins() && !problems.isEmpty())) {
                throw new UserError(
                        "%s %d: %s."
                                .formatted(
                                        place,
                                        piece.firstLine() + record.line,
                                        problems.get(rows)));
            }
        }
        if (rows == 0) {
            return null;
        }
        Column numbers = lines.build();
        Column[] columns = new Column[fields.length + (reading.withOrigins() ? 1 : 0)];
        Arrays.setAll(
                columns, column -> column < fields.length ? fillers[column].build() : numbers);
        Block block = new Block(rows, columns);
        return reading.withOrigins() ? Origins.append(block, place, problems) : block;
    }

    @Override
    public void close() throws IOException {
        record.close();
    }

    /** Returns the bytes that were taken. */
    private int addRecord(int row, RowProblems problems) {
        Arrays.fill(fieldOfColumn, -1);
        if (record.problem != null) {
            problems.add(row, record.problem);
        } else {
            placeFields(row, problems);
        }
        int bytes = 0;
        for (int column = 0; column < fields.length; column++) {
            int field = fieldOfColumn[column];
            String fallback = defaults[column];
            if (field < 0 && fallback != null) {
                fillers[column].addText(fallback);
                continue;
            }
            if (field < 0 && fields[column].target().type().holdsSets()) {
                fillers[column].addEmptySet();
                continue;
            }
            if (field >= 0 && holdsBytes[column]) {
                unwrap(field);
            }
            if (field < 0 || isNull(column, field)) {
                fillers[column].addNull();
                continue;
            }
            bytes += record.lengths[field];
            String reason = addValue(column, field);
            if (reason != null) {
                String hint = hint(reason, record.text(field), fields[column].target().type());
                problems.add(
                        row, fields[column].target().name(), record.text(field), reason + hint);
            }
        }
        return bytes;
    }

    private static String hint(String reason, String value, SqlType type) {
        if (reason.equals(ColumnFiller.NOT_UTF8)) {
            return ENCODING_HINT;
        }
        if (!type.holdsText() && SpreadsheetText.looksMissing(value)) {
            return " (if it means NULL, name it in the option 'null_value')";
        }
        String remedy =
                switch (type.kind()) {
                    case DATE, DATETIME -> Spelling.dateRemedy(value);
                    case TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL ->
                            reason.equals(ColumnFiller.NOT_A_NUMBER)
                                    ? Spelling.numberRemedy(value)
                                    : null;
                    default -> null;
                };
        return remedy == null ? "" : " (" + remedy + ")";
    }

    /** Takes off a text what the options say is no part of it. */
    private void unwrap(int field) {
        byte[] data = record.data;
        int start = record.starts[field];
        int end = start + record.lengths[field];
        if (trimsSpaces && record.marks[field] == Records.Mark.BARE) {
            while (start < end && data[start] == ' ') {
                start++;
            }
            while (start < end && data[end - 1] == ' ') {
                end--;
            }
        }
        if (reading.options().forSpreadsheet()
                && start < end
                && data[start] == SpreadsheetText.GUARD) {
            start++;
        }
        record.starts[field] = start;
        record.lengths[field] = end - start;
    }

    private void placeFields(int row, RowProblems problems) {
        if (columnOfKey.length < record.names().size()) {
            List<String> wanted =
                    reading.fields().stream().map(field -> Survey.fold(field.name())).toList();
            columnOfKey = new int[record.names().size()];
            Arrays.setAll(
                    columnOfKey,
                    key -> wanted.indexOf(Survey.fold(Survey.columnName(record.names(), key))));
        }
        for (int field = 0; field < record.count; field++) {
            int column = columnOfKey[record.keys[field]];
            if (column >= 0) {
                if (fieldOfColumn[column] >= 0) {
                    problems.add(
                            row, "it has two values for '%s'".formatted(fields[column].name()));
                }
                fieldOfColumn[column] = field;
            }
        }
    }

    private boolean isNull(int column, int field) {
        if (!holdsBytes[column]) {
            return nulls.isMissing(record, field);
        }
        boolean omitted =
                record.lengths[field] == 0
                        && (record.marks[field] == Records.Mark.BARE
                                || reading.quotedEmptyIsNull());
        return (omitted && fields[column].target().nullable()) || nulls.isMarker(record, field);
    }

    private @Nullable String addValue(int column, int field) {
        if (holdsBytes[column] && !fields[column].target().type().holdsText()) {
            // Bytes are printed as hex digits, and must read back as they were.
            String text = record.text(field);
            if (text.length() % 2 == 0 && HEX_BYTES.matcher(text).matches()) {
                byte[] bytes = HexFormat.of().parseHex(text, 2, text.length());
                return fillers[column].addBinary(bytes, 0, bytes.length);
            }
        }
        Spelling spelling = fields[column].spelling();
        String standard = null;
        if (spelling != null) {
            String text = record.text(field);
            standard =
                    spelling.standardise(
                            fields[column].hasCurrency() ? Spelling.withoutCurrency(text) : text,
                            reading.options());
        }
        return standard == null
                ? fillers[column].addText(record.data, record.starts[field], record.lengths[field])
                : fillers[column].addText(standard);
    }
}
