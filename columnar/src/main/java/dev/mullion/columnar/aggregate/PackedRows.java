package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.Heap;
import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Bits;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.BytesColumnBuilder;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.block.LongColumnBuilder;
import java.util.Arrays;
import java.util.List;

/**
 * Rows one after another in an array of bytes, for aggregates that keep their rows, and for lists
 * as results. A value is a varint, 0 for NULL and else 1 + its length, and then its bytes. A long
 * is little-endian, without its leading zero bytes.
 */
public final class PackedRows {
    /** What one group may hold. Finishing it takes several times as much. */
    static final long MAX_BYTES = Math.min(1L << 30, Heap.bytesPerJob() / 8);

    private static final int OWN_BYTES = 48;
    private static final int MAX_VARINT = 5;
    private static final byte[] NO_BYTES = {};

    private byte[] data = NO_BYTES;
    private int size;

    /** The size when repeats were last dropped. */
    private int compactSize;

    public static Block unpack(byte[] data, int start, int length, List<ColumnType> types) {
        ColumnBuilder[] builders =
                types.stream().map(ColumnBuilder::of).toArray(ColumnBuilder[]::new);
        int rows = 0;
        for (int at = start; at < start + length; rows++) {
            for (ColumnBuilder builder : builders) {
                at = unpackValue(data, at, builder);
            }
        }
        return new Block(
                rows, Arrays.stream(builders).map(ColumnBuilder::build).toArray(Column[]::new));
    }

    public static byte[] pack(Block rows) {
        PackedRows packed = new PackedRows();
        packed.replaceWith(rows);
        return packed.toBytes();
    }

    private static int unpackValue(byte[] data, int start, ColumnBuilder builder) {
        int at = start;
        int header = 0;
        for (int shift = 0, next = -1; next < 0; shift += 7) {
            next = data[at++];
            header |= (next & 0x7F) << shift;
        }
        if (header == 0) {
            builder.appendNull();
            return at;
        }
        int length = header - 1;
        if (builder instanceof BytesColumnBuilder bytes) {
            bytes.append(data, at, length);
        } else {
            long value = 0;
            for (int i = 0; i < length; i++) {
                value |= (data[at + i] & 0xFFL) << (Byte.SIZE * i);
            }
            ((LongColumnBuilder) builder).append(value);
        }
        return at + length;
    }

    void appendRow(Block rows, int row) {
        for (Column column : rows.columns()) {
            if (column.isNull(row)) {
                appendHeader(0);
            } else if (column instanceof BytesColumn bytes) {
                appendHeader(1 + bytes.length(row));
                appendPacked(bytes.data(), bytes.start(row), bytes.length(row));
            } else {
                appendLong(((LongColumn) column).values()[row]);
            }
        }
    }

    void appendLong(long value) {
        int length = (Bits.needed(value) + 7) / Byte.SIZE;
        appendHeader(1 + length);
        reserve(length);
        for (int i = 0; i < length; i++) {
            data[size++] = (byte) (value >>> (Byte.SIZE * i));
        }
    }

    void appendBytes(byte[] value) {
        appendHeader(1 + value.length);
        appendPacked(value, 0, value.length);
    }

    void appendPacked(byte[] source, int start, int length) {
        reserve(length);
        System.arraycopy(source, start, data, size, length);
        size += length;
    }

    void appendAll(PackedRows other) {
        appendPacked(other.data, 0, other.size);
    }

    /** Whether enough has been added since {@link #replaceWith} to pay for a pass over all. */
    boolean hasDoubled(int slack) {
        return size > 2L * compactSize + slack;
    }

    void replaceWith(Block rows) {
        size = 0;
        for (int row = 0; row < rows.rows(); row++) {
            appendRow(rows, row);
        }
        compactSize = size;
    }

    Block unpack(List<ColumnType> types) {
        return unpack(data, 0, size, types);
    }

    byte[] toBytes() {
        return Arrays.copyOf(data, size);
    }

    long byteSize() {
        return OWN_BYTES + (long) data.length;
    }

    static UserError tooLarge() {
        return new UserError(
                "One group of an aggregate that keeps its values, such as percentile, collect_list or group_concat, needs more than "
                        + (MAX_BYTES >> 20)
                        + " MB. Group by more columns, use percentile_approx, or give the process more memory.");
    }

    private void appendHeader(int header) {
        reserve(MAX_VARINT);
        int rest = header;
        for (; rest > 0x7F; rest >>>= 7) {
            data[size++] = (byte) (rest | 0x80);
        }
        data[size++] = (byte) rest;
    }

    private void reserve(int bytes) {
        long needed = (long) size + bytes;
        if (needed > data.length) {
            if (needed > MAX_BYTES) {
                throw tooLarge();
            }
            data = Arrays.copyOf(data, (int) Math.max(needed, Math.min(MAX_BYTES, 2L * size + 16)));
        }
    }
}
