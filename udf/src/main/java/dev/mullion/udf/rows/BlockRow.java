package dev.mullion.udf.rows;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Int128;
import dev.mullion.columnar.block.LongColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRawValueData;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.types.bitmap.Bitmap;
import org.apache.flink.types.variant.Variant;
import org.jspecify.annotations.Nullable;

/** Shows one row of a block to Flink's operators, without copying it. Meant to be reused. */
public final class BlockRow implements RowData {
    private static final BigInteger NANOS_PER_MILLI = BigInteger.valueOf(1_000_000);

    private final TypeSerializer<?>[] serializers;
    private final long[][] longs;
    private final boolean[] @Nullable [] nulls;

    /**
     * For each column, the RAW value that was read last and its id. It keeps what it has decoded.
     */
    private final @Nullable RawValueData<?>[] lastRaw;

    private final int[] lastRawId;
    private Block block = new Block(0);
    private int row;
    private RowKind kind = RowKind.INSERT;

    public BlockRow(RowType type) {
        serializers =
                type.getChildren().stream()
                        .map(InternalSerializers::create)
                        .toArray(TypeSerializer<?>[]::new);
        longs = new long[serializers.length][];
        nulls = new boolean[serializers.length][];
        lastRaw = new RawValueData<?>[serializers.length];
        lastRawId = new int[serializers.length];
    }

    public void pointTo(Block next) {
        block = next;
        for (int pos = 0; pos < longs.length; pos++) {
            nulls[pos] = next.column(pos).nulls();
            lastRaw[pos] = null;
            if (next.column(pos) instanceof LongColumn column) {
                longs[pos] = column.values();
            }
        }
    }

    public BlockRow moveTo(int next) {
        row = next;
        kind = RowKind.INSERT;
        return this;
    }

    @Override
    public int getArity() {
        return longs.length;
    }

    @Override
    public RowKind getRowKind() {
        return kind;
    }

    @Override
    public void setRowKind(RowKind next) {
        kind = next;
    }

    @Override
    public boolean isNullAt(int pos) {
        boolean[] flags = nulls[pos];
        return flags != null && flags[row];
    }

    @Override
    public boolean getBoolean(int pos) {
        return getLong(pos) != 0;
    }

    @Override
    public byte getByte(int pos) {
        return (byte) getLong(pos);
    }

    @Override
    public short getShort(int pos) {
        return (short) getLong(pos);
    }

    @Override
    public int getInt(int pos) {
        return (int) getLong(pos);
    }

    @Override
    public long getLong(int pos) {
        return longs[pos][row];
    }

    @Override
    public float getFloat(int pos) {
        return (float) getDouble(pos);
    }

    @Override
    public double getDouble(int pos) {
        return Double.longBitsToDouble(getLong(pos));
    }

    @Override
    public StringData getString(int pos) {
        BytesColumn column = bytes(pos);
        return StringData.fromBytes(column.data(), column.start(row), column.length(row));
    }

    @Override
    public DecimalData getDecimal(int pos, int precision, int scale) {
        if (precision <= ColumnType.MAX_NARROW_PRECISION) {
            return DecimalData.fromUnscaledLong(getLong(pos), precision, scale);
        }
        byte[] data = bytes(pos).data();
        int start = bytes(pos).start(row);
        return DecimalData.fromBigDecimal(
                Int128.toDecimal(Int128.high(data, start), Int128.low(data, start), scale),
                precision,
                scale);
    }

    @Override
    public TimestampData getTimestamp(int pos, int precision) {
        if (precision <= ColumnTypes.MICROSECOND_PRECISION) {
            long micros = getLong(pos);
            return TimestampData.fromEpochMillis(
                    Math.floorDiv(micros, 1000), Math.floorMod(micros, 1000) * 1000);
        }
        BigInteger nanos = wide(pos);
        BigInteger rest = nanos.mod(NANOS_PER_MILLI);
        return TimestampData.fromEpochMillis(
                nanos.subtract(rest).divide(NANOS_PER_MILLI).longValue(), rest.intValue());
    }

    @Override
    public byte[] getBinary(int pos) {
        BytesColumn column = bytes(pos);
        int start = column.start(row);
        return Arrays.copyOfRange(column.data(), start, start + column.length(row));
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> RawValueData<T> getRawValue(int pos) {
        BytesColumn column = bytes(pos);
        RawValueData<?> value = lastRaw[pos];
        if (value == null || lastRawId[pos] != column.ids()[row]) {
            value =
                    BinaryRawValueData.fromBytes(
                            column.data(), column.start(row), column.length(row));
            lastRaw[pos] = value;
            lastRawId[pos] = column.ids()[row];
        }
        return (RawValueData<T>) value;
    }

    @Override
    public ArrayData getArray(int pos) {
        return (ArrayData) deserialise(pos);
    }

    @Override
    public MapData getMap(int pos) {
        return (MapData) deserialise(pos);
    }

    @Override
    public RowData getRow(int pos, int numFields) {
        return (RowData) deserialise(pos);
    }

    @Override
    public Variant getVariant(int pos) {
        return (Variant) deserialise(pos);
    }

    @Override
    public Bitmap getBitmap(int pos) {
        return (Bitmap) deserialise(pos);
    }

    private BytesColumn bytes(int pos) {
        return (BytesColumn) block.column(pos);
    }

    private BigInteger wide(int pos) {
        return Int128.read(bytes(pos).data(), bytes(pos).start(row));
    }

    private Object deserialise(int pos) {
        BytesColumn column = bytes(pos);
        try {
            return serializers[pos].deserialize(
                    new DataInputDeserializer(
                            column.data(), column.start(row), column.length(row)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
