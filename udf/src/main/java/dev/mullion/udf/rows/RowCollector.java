package dev.mullion.udf.rows;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Int128;
import dev.mullion.columnar.block.LongColumnBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.runtime.typeutils.RawValueDataSerializer;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Copies Flink's rows into a block. {@link BlockRow} is the way back. */
public final class RowCollector {
    private static final int BLOCK_ROWS = 4096;
    private static final long BLOCK_BYTES = 1 << 20;

    private final Field[] fields;
    private int rows;
    private long variableBytes;

    public RowCollector(RowType type) {
        fields = new Field[type.getFieldCount()];
        Arrays.setAll(fields, pos -> new Field(type.getTypeAt(pos), pos));
    }

    public void add(RowData row) {
        for (Field field : fields) {
            field.add(row);
        }
        rows++;
    }

    public boolean isEmpty() {
        return rows == 0;
    }

    /** Whether the rows so far make a block of a good size to pass on. */
    public boolean isFull() {
        return rows >= BLOCK_ROWS || variableBytes >= BLOCK_BYTES;
    }

    /** Returns the rows so far and starts the next block. */
    public Block build() {
        Column[] columns = new Column[fields.length];
        Arrays.setAll(columns, pos -> fields[pos].builder.build());
        Block block = new Block(rows, columns);
        rows = 0;
        variableBytes = 0;
        return block;
    }

    private final class Field {
        private final int pos;
        private final LogicalTypeRoot root;
        private final ColumnType columnType;
        private final int precision;
        private final boolean isObject;
        private final ColumnBuilder builder;
        private final RowData.FieldGetter getter;
        private final TypeSerializer<Object> serializer;
        private final DataOutputSerializer serialised = new DataOutputSerializer(1);

        Field(LogicalType type, int pos) {
            this.pos = pos;
            root = type.getTypeRoot();
            isObject = ObjectTypes.isObject(type);
            columnType = ColumnTypes.of(type);
            precision =
                    switch (columnType.kind()) {
                        case DECIMAL, WIDE_DECIMAL, TIMESTAMP, NANO_TIMESTAMP ->
                                LogicalTypeChecks.getPrecision(type);
                        default -> 0;
                    };
            builder = ColumnBuilder.of(columnType);
            getter = RowData.createFieldGetter(type, pos);
            serializer = InternalSerializers.create(type);
        }

        void add(RowData row) {
            if (row.isNullAt(pos)) {
                builder.appendNull();
            } else if (builder instanceof LongColumnBuilder longs) {
                longs.append(asLong(row));
            } else {
                long before = builder.byteSize();
                addBytes(row, (BytesColumnBuilder) builder);
                variableBytes += builder.byteSize() - before;
            }
        }

        private long asLong(RowData row) {
            return switch (root) {
                case BOOLEAN -> row.getBoolean(pos) ? 1 : 0;
                case TINYINT -> row.getByte(pos);
                case SMALLINT -> row.getShort(pos);
                case BIGINT, INTERVAL_DAY_TIME -> row.getLong(pos);
                case FLOAT -> Double.doubleToRawLongBits(row.getFloat(pos));
                case DOUBLE -> Double.doubleToRawLongBits(row.getDouble(pos));
                case DECIMAL -> row.getDecimal(pos, precision, columnType.scale()).toUnscaledLong();
                case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> {
                    TimestampData time = row.getTimestamp(pos, precision);
                    yield time.getMillisecond() * 1000 + time.getNanoOfMillisecond() / 1000;
                }
                default -> row.getInt(pos);
            };
        }

        private void addBytes(RowData row, BytesColumnBuilder bytes) {
            switch (root) {
                case CHAR, VARCHAR -> addText(row.getString(pos), bytes);
                case BINARY, VARBINARY -> bytes.append(row.getBinary(pos));
                case DECIMAL ->
                        bytes.append(
                                row.getDecimal(pos, precision, columnType.scale()).toBigDecimal());
                case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                        bytes.append(Int128.toBytes(nanos(row.getTimestamp(pos, precision))));
                case RAW -> addRaw(row.getRawValue(pos), bytes);
                default -> addSerialised(row, bytes);
            }
        }

        /** Takes the inner serialiser's bytes, with no length before them. */
        @SuppressWarnings("unchecked")
        private void addRaw(RawValueData<Object> value, BytesColumnBuilder bytes) {
            Slice raw =
                    isObject
                            ? ObjectTypes.bytes(value)
                            : Slice.of(
                                    value.toBytes(
                                            ((RawValueDataSerializer<Object>)
                                                            (TypeSerializer<?>) serializer)
                                                    .getInnerSerializer()));
            bytes.append(raw.data(), raw.start(), raw.length());
        }

        private void addSerialised(RowData row, BytesColumnBuilder bytes) {
            serialised.clear();
            try {
                serializer.serialize(getter.getFieldOrNull(row), serialised);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            bytes.append(serialised.getSharedBuffer(), 0, serialised.length());
        }
    }

    private static void addText(StringData value, BytesColumnBuilder bytes) {
        BinaryStringData text = (BinaryStringData) value;
        int length = text.getSizeInBytes();
        int start = bytes.reserve(length);
        BinarySegmentUtils.copyToBytes(
                text.getSegments(), text.getOffset(), bytes.data(), start, length);
    }

    private static BigInteger nanos(TimestampData time) {
        return BigInteger.valueOf(time.getMillisecond())
                .multiply(BigInteger.valueOf(1_000_000))
                .add(BigInteger.valueOf(time.getNanoOfMillisecond()));
    }
}
