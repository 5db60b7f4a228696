package dev.mullion.columnar.block;

import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Byte strings laid end to end, shared by any number of columns. Entries need not be distinct.
 *
 * @param offsets where each entry starts in {@code data}, then where the last one ends
 */
public record Dictionary(byte[] data, int[] offsets) implements Serializable {
    private static final VarHandle WORD =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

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

    /** The eight bytes of an entry after the first {@code skipped}, big-endian and zero-padded. */
    public long word(int id, int skipped) {
        int start = offsets[id] + skipped;
        int length = Math.min(Long.BYTES, offsets[id + 1] - start);
        if (length > 0 && start + Long.BYTES <= data.length) {
            return (long) WORD.get(data, start) & -1L << (Long.SIZE - length * Byte.SIZE);
        }
        long word = 0;
        for (int i = 0; i < length; i++) {
            word |= (data[start + i] & 0xFFL) << (Long.SIZE - (i + 1) * Byte.SIZE);
        }
        return word;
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
