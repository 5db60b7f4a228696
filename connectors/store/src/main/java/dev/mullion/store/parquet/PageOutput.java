package dev.mullion.store.parquet;

import java.util.Arrays;

/** Writes the encodings that {@link PageInput} reads, into a buffer that is reused. */
final class PageOutput {
    private static final int MINIBLOCK_VALUES = 128;
    private static final int MINIBLOCKS = 4;
    private static final int BLOCK_VALUES = MINIBLOCK_VALUES * MINIBLOCKS;
    private static final int MAX_VARINT_BYTES = 10;

    private final long[] deltas = new long[BLOCK_VALUES];
    private byte[] data = new byte[256];
    private int size;

    byte[] data() {
        return data;
    }

    int size() {
        return size;
    }

    void clear() {
        size = 0;
    }

    /** Writes the low {@code bytes} bytes of a number, lowest first. */
    void writeFixed(long value, int bytes) {
        reserve(Long.BYTES);
        PageInput.WORD.set(data, size, value);
        size += bytes;
    }

    void writeBytes(byte[] source, int start, int length) {
        reserve(length);
        System.arraycopy(source, start, data, size, length);
        size += length;
    }

    /** One run of {@code count} ones, each a bit wide. */
    void writeRunOfOnes(int count) {
        writeVarint((long) count << 1);
        writeFixed(1, 1);
    }

    /** One bit-packed run. The compressor takes care of repeats. */
    void writePackedRun(int[] values, int from, int to, int width) {
        int groups = (to - from + Byte.SIZE - 1) / Byte.SIZE;
        long[] padded = new long[groups * Byte.SIZE];
        for (int i = from; i < to; i++) {
            padded[i - from] = values[i];
        }
        writeVarint((long) groups << 1 | 1);
        pack(padded, 0, padded.length, width);
    }

    /** Writes DELTA_BINARY_PACKED. Deltas wrap around, as the format intends. */
    void writeDeltas(long[] values, int from, int to) {
        writeVarint(BLOCK_VALUES);
        writeVarint(MINIBLOCKS);
        writeVarint(to - from);
        writeZigzag(from == to ? 0 : values[from]);
        for (int start = from + 1; start < to; start += BLOCK_VALUES) {
            writeDeltaBlock(values, start, Math.min(BLOCK_VALUES, to - start));
        }
    }

    private void writeDeltaBlock(long[] values, int start, int count) {
        long minDelta = Long.MAX_VALUE;
        for (int i = 0; i < count; i++) {
            deltas[i] = values[start + i] - values[start + i - 1];
            minDelta = Math.min(minDelta, deltas[i]);
        }
        Arrays.fill(deltas, count, BLOCK_VALUES, minDelta);
        writeZigzag(minDelta);
        int widths = size;
        writeFixed(0, MINIBLOCKS);
        for (int from = 0; from < count; from += MINIBLOCK_VALUES) {
            long bits = 0;
            for (int i = from; i < from + MINIBLOCK_VALUES; i++) {
                deltas[i] -= minDelta;
                bits |= deltas[i];
            }
            int width = Long.SIZE - Long.numberOfLeadingZeros(bits);
            data[widths + from / MINIBLOCK_VALUES] = (byte) width;
            pack(deltas, from, from + MINIBLOCK_VALUES, width);
        }
    }

    /** The count must be a multiple of eight, so that the values end on a byte. */
    private void pack(long[] values, int from, int to, int width) {
        reserve((to - from) / Byte.SIZE * width + Long.BYTES);
        int at = size;
        long word = 0;
        int used = 0;
        for (int i = from; i < to; i++) {
            word |= values[i] << used;
            used += width;
            if (used >= Long.SIZE) {
                PageInput.WORD.set(data, at, word);
                at += Long.BYTES;
                used -= Long.SIZE;
                word = used == 0 ? 0 : values[i] >>> (width - used);
            }
        }
        PageInput.WORD.set(data, at, word);
        size = at + used / Byte.SIZE;
    }

    private void writeVarint(long value) {
        reserve(MAX_VARINT_BYTES);
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            data[size++] = (byte) (rest | 0x80);
        }
        data[size++] = (byte) rest;
    }

    private void writeZigzag(long value) {
        writeVarint((value << 1) ^ (value >> 63));
    }

    private void reserve(int bytes) {
        if (data.length - size < bytes) {
            data = Arrays.copyOf(data, Math.max(Math.addExact(size, bytes), data.length * 2));
        }
    }
}
