package dev.mullion.columnar.block;

import java.util.Arrays;

/**
 * Byte strings laid end to end, shared by any number of columns. Entries need not be distinct.
 *
 * @param offsets where each entry starts in {@code data}, then where the last one ends
 */
public record Dictionary(byte[] data, int[] offsets) {
    public int size() {
        return offsets.length - 1;
    }

    public int start(int id) {
        return offsets[id];
    }

    public int length(int id) {
        return offsets[id + 1] - offsets[id];
    }

    public long byteSize() {
        return offsets[size()] + (long) Integer.BYTES * size();
    }

    /** Compares two entries as unsigned bytes. */
    public int compare(int id, Dictionary other, int otherId) {
        return Arrays.compareUnsigned(
                data,
                offsets[id],
                offsets[id + 1],
                other.data,
                other.offsets[otherId],
                other.offsets[otherId + 1]);
    }
}
