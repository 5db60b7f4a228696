package dev.mullion.store.table;

import java.util.List;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.BinaryRowWriter;
import org.apache.paimon.data.BinaryWriter;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DecimalType;
import org.apache.paimon.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Lays values out as Paimon's binary row, the form of its statistics and its bucket keys. */
final class PaimonRow {
    private final DataType[] types;
    private final BinaryWriter.ValueSetter[] setters;
    private final BinaryRow row;
    private final BinaryRowWriter writer;

    PaimonRow(List<DataType> types) {
        this.types = types.toArray(DataType[]::new);
        setters =
                types.stream()
                        .map(BinaryWriter::createValueSetter)
                        .toArray(BinaryWriter.ValueSetter[]::new);
        row = new BinaryRow(types.size());
        writer = new BinaryRowWriter(row);
    }

    /** The result is valid until the next call. */
    BinaryRow of(@Nullable Object[] values) {
        writer.reset();
        for (int position = 0; position < types.length; position++) {
            Object value = values[position];
            if (value == null) {
                writeNull(position);
            } else {
                setters[position].setValue(
                        writer, position, PaimonLayout.toPaimon(value, types[position]));
            }
        }
        writer.complete();
        return row;
    }

    /** Paimon keeps room for a wide value even when it is NULL, and that room is hashed. */
    private void writeNull(int position) {
        if (types[position] instanceof TimestampType time) {
            writer.writeTimestamp(position, null, time.getPrecision());
        } else if (types[position] instanceof DecimalType decimal
                && !Decimal.isCompact(decimal.getPrecision())) {
            writer.writeDecimal(position, null, decimal.getPrecision());
        } else {
            writer.setNullAt(position);
        }
    }
}
