package dev.mullion.store.table;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.store.definition.SqlType;
import java.util.Arrays;
import java.util.List;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.BinaryRowWriter;
import org.apache.paimon.data.BinaryWriter;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.Timestamp;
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

    /** Like {@link #of(Object[])}, for one row of a block. */
    BinaryRow of(Block block, int at) {
        writer.reset();
        for (int position = 0; position < types.length; position++) {
            Column column = block.column(position);
            if (column.isNull(at)) {
                writeNull(position);
            } else if (column instanceof LongColumn numbers) {
                write(position, numbers.values()[at]);
            } else {
                write(position, (BytesColumn) column, at);
            }
        }
        writer.complete();
        return row;
    }

    private void write(int position, long value) {
        switch (types[position].getTypeRoot()) {
            case DATE -> writer.writeInt(position, (int) value);
            case TIMESTAMP_WITHOUT_TIME_ZONE ->
                    writer.writeTimestamp(
                            position, Timestamp.fromMicros(value), SqlType.MAX_DATETIME_PRECISION);
            default -> writer.writeLong(position, value);
        }
    }

    private void write(int position, BytesColumn column, int at) {
        if (types[position] instanceof DecimalType) {
            byte[] value =
                    Arrays.copyOfRange(
                            column.data(), column.start(at), column.start(at) + column.length(at));
            setters[position].setValue(
                    writer, position, PaimonLayout.toPaimon(value, types[position]));
        } else {
            writer.writeBinary(position, column.data(), column.start(at), column.length(at));
        }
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
