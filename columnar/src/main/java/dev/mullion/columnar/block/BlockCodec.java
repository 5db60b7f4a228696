package dev.mullion.columnar.block;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Turns blocks into bytes for the network and for buffers. Numbers are stored as their distance
 * from the column's first, in as few bytes as that needs, and dictionaries keep only the entries in
 * use. The savepoints of streaming windows hold these bytes.
 *
 * <p>An instance reuses its scratch space and belongs to one thread.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is allocated or wrapped here.
public final class BlockCodec {

    private static final int HAS_BYTES = 1;
    private static final int HAS_NULLS = 2;
    private static final int NUMBERS_HEADER = Long.BYTES + 1;

    private ByteBuffer out = ByteBuffer.allocate(1024).order(ByteOrder.LITTLE_ENDIAN);
    private long[] numbers = {};
    private int[] usedIds = {};

    /** For each id of the dictionary being written, 1 + its new id; all zeros between columns. */
    private int[] newIds = {};

    public byte[] encode(Block block) {
        return encode(block, 0, block.rows());
    }

    /** Encodes the rows from {@code from} up to, but not including, {@code to}. */
    public byte[] encode(Block block, int from, int to) {
        out.clear();
        out.putInt(to - from).putInt(block.width());
        for (Column column : block.columns()) {
            boolean[] nulls = column.nulls();
            reserve(1 + to - from);
            int layout = column instanceof BytesColumn ? HAS_BYTES : 0;
            out.put((byte) (nulls == null ? layout : layout | HAS_NULLS));
            if (nulls != null) {
                writeNulls(nulls, from, to);
            }
            if (column instanceof BytesColumn bytes) {
                writeBytes(bytes, from, to - from);
            } else {
                writeNumbers(((LongColumn) column).values(), from, to - from);
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    public Block decode(byte[] encoded) {
        return decode(List.of(encoded));
    }

    /** Decodes one or more blocks of the same types straight into one. */
    public Block decode(List<byte[]> encoded) {
        ByteBuffer[] parts = new ByteBuffer[encoded.size()];
        int[] starts = new int[parts.length + 1];
        int width = 0;
        for (int part = 0; part < parts.length; part++) {
            parts[part] = ByteBuffer.wrap(encoded.get(part)).order(ByteOrder.LITTLE_ENDIAN);
            starts[part + 1] = Math.addExact(starts[part], parts[part].getInt());
            width = parts[part].getInt();
        }
        Column[] columns = new Column[width];
        Arrays.setAll(columns, index -> readColumn(parts, starts));
        return new Block(starts[parts.length], columns);
    }

    private void writeNulls(boolean[] nulls, int from, int to) {
        byte[] target = out.array();
        int shift = out.position() - from;
        for (int row = from; row < to; row++) {
            target[row + shift] = (byte) (nulls[row] ? 1 : 0);
        }
        out.position(to + shift);
    }

    private void writeNumbers(long[] values, int from, int count) {
        long base = count == 0 ? 0 : values[from];
        int width = NarrowLongs.widthOf(values, from, count, base);
        reserve(NUMBERS_HEADER + count * width);
        out.putLong(base).put((byte) width);
        NarrowLongs.write(values, from, count, base, width, out.array(), out.position());
        out.position(out.position() + count * width);
    }

    private void writeBytes(BytesColumn column, int from, int count) {
        Dictionary dictionary = column.dictionary();
        int[] ids = column.ids();
        long[] scratch = numbers(count);
        usedIds = usedIds.length < count ? new int[count] : usedIds;
        newIds = newIds.length < dictionary.size() ? new int[dictionary.size() * 2] : newIds;
        int used = 0;
        for (int row = 0; row < count; row++) {
            int id = ids[from + row];
            if (newIds[id] == 0) {
                usedIds[used++] = id;
                newIds[id] = used;
            }
            scratch[row] = newIds[id] - 1L;
        }
        writeNumbers(scratch, 0, count);

        int bytes = 0;
        for (int entry = 0; entry < used; entry++) {
            int length = dictionary.length(usedIds[entry]);
            newIds[usedIds[entry]] = 0;
            scratch[entry] = length;
            bytes += length;
        }
        reserve(2 * Integer.BYTES);
        out.putInt(used).putInt(bytes);
        writeNumbers(scratch, 0, used);
        reserve(bytes);
        for (int entry = 0; entry < used; entry++) {
            int id = usedIds[entry];
            out.put(dictionary.data(), dictionary.start(id), dictionary.length(id));
        }
    }

    private Column readColumn(ByteBuffer[] parts, int[] starts) {
        int rows = starts[parts.length];
        boolean[] nulls = null;
        int layout = 0;
        for (int part = 0; part < parts.length; part++) {
            layout = parts[part].get();
            if ((layout & HAS_NULLS) != 0) {
                nulls = nulls == null ? new boolean[rows] : nulls;
                readNulls(parts[part], nulls, starts[part], starts[part + 1]);
            }
        }
        if ((layout & HAS_BYTES) != 0) {
            int[] ids = new int[rows];
            return new BytesColumn(readBytes(parts, starts, ids), ids, nulls);
        }
        long[] values = new long[rows];
        for (int part = 0; part < parts.length; part++) {
            readNumbers(parts[part], values, starts[part], starts[part + 1] - starts[part]);
        }
        return new LongColumn(values, nulls);
    }

    private Dictionary readBytes(ByteBuffer[] parts, int[] starts, int[] ids) {
        int[] firstEntries = new int[parts.length + 1];
        int bytes = 0;
        for (int part = 0; part < parts.length; part++) {
            int count = starts[part + 1] - starts[part];
            long[] scratch = numbers(count);
            readNumbers(parts[part], scratch, 0, count);
            for (int row = 0; row < count; row++) {
                ids[starts[part] + row] = firstEntries[part] + (int) scratch[row];
            }
            firstEntries[part + 1] = firstEntries[part] + parts[part].getInt();
            bytes = Math.addExact(bytes, parts[part].getInt());
        }
        byte[] data = new byte[bytes];
        int[] offsets = new int[firstEntries[parts.length] + 1];
        for (int part = 0; part < parts.length; part++) {
            int first = firstEntries[part];
            int count = firstEntries[part + 1] - first;
            long[] lengths = numbers(count);
            readNumbers(parts[part], lengths, 0, count);
            for (int entry = 0; entry < count; entry++) {
                offsets[first + entry + 1] = offsets[first + entry] + (int) lengths[entry];
            }
            parts[part].get(data, offsets[first], offsets[first + count] - offsets[first]);
        }
        return new Dictionary(data, offsets);
    }

    private static void readNulls(ByteBuffer in, boolean[] nulls, int from, int to) {
        byte[] source = in.array();
        int shift = in.position() - from;
        for (int row = from; row < to; row++) {
            nulls[row] = source[row + shift] != 0;
        }
        in.position(to + shift);
    }

    private static void readNumbers(ByteBuffer in, long[] values, int from, int count) {
        long base = in.getLong();
        int width = in.get();
        NarrowLongs.read(in.array(), in.position(), base, width, values, from, count);
        in.position(in.position() + count * width);
    }

    private long[] numbers(int count) {
        if (numbers.length < count) {
            numbers = new long[count];
        }
        return numbers;
    }

    private void reserve(int bytes) {
        if (out.remaining() < bytes) {
            int capacity = Math.max(Math.addExact(out.position(), bytes), out.capacity() * 2);
            out = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(out.flip());
        }
    }
}
