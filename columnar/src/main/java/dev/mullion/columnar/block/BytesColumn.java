package dev.mullion.columnar.block;

import org.jspecify.annotations.Nullable;

/**
 * A column of byte strings. Each row holds the id of a dictionary entry, so reordering rows moves
 * no text, and a repeated value is hashed and ranked once. A NULL row also has a valid id.
 */
public record BytesColumn(Dictionary dictionary, int[] ids, boolean @Nullable [] nulls)
        implements Column {
    @Override
    public int size() {
        return ids.length;
    }

    /** The array that holds the bytes of every row. */
    public byte[] data() {
        return dictionary.data();
    }

    public int start(int row) {
        return dictionary.start(ids[row]);
    }

    public int length(int row) {
        return dictionary.length(ids[row]);
    }

    @Override
    public BytesColumn gather(int[] rows, int from, int to) {
        int[] picked = new int[to - from];
        for (int i = 0; i < picked.length; i++) {
            picked[i] = ids[rows[from + i]];
        }
        return new BytesColumn(dictionary, picked, Columns.gatherNulls(nulls, rows, from, to));
    }

    @Override
    public long byteSize() {
        long entryBytes = dictionary.byteSize() / Math.max(1, dictionary.size());
        return ids.length * (Integer.BYTES + entryBytes);
    }
}
