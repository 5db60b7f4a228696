package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Doubles;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.hash.RowHasher;
import dev.mullion.columnar.sort.SortKey;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of a partition's keys, as bytes that are equal if the keys are. */
@SuppressWarnings("ArrayRecordComponent")
public record PartitionKey(int bin, byte[] bytes) {

    /** One for each row, whose columns are the keys. */
    static PartitionKey[] of(Block rows, List<SortKey> keys) {
        int[] bins = Bundle.binsOf(rows, keys);
        long[][] numbers = new long[keys.size()][];
        for (int key = 0; key < numbers.length; key++) {
            if (rows.column(key) instanceof LongColumn longs) {
                numbers[key] = Doubles.ordered(longs, keys.get(key).type());
            }
        }
        PartitionKey[] all = new PartitionKey[rows.rows()];
        Arrays.setAll(all, row -> new PartitionKey(bins[row], encode(rows, numbers, row)));
        return all;
    }

    private static byte[] encode(Block rows, long[][] numbers, int row) {
        int size = rows.width();
        for (Column column : rows.columns()) {
            if (!column.isNull(row)) {
                size +=
                        column instanceof BytesColumn text
                                ? Integer.BYTES + text.length(row)
                                : Long.BYTES;
            }
        }
        byte[] bytes = new byte[size];
        ByteBuffer out = ByteBuffer.wrap(bytes);
        for (int key = 0; key < rows.width(); key++) {
            Column column = rows.column(key);
            if (column.isNull(row)) {
                out.put((byte) 0);
            } else if (column instanceof BytesColumn text) {
                out.put((byte) 1).putInt(text.length(row));
                out.put(text.data(), text.start(row), text.length(row));
            } else {
                out.put((byte) 1).putLong(numbers[key][row]);
            }
        }
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PartitionKey key && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int hashCode() {
        long hash = 0;
        for (byte next : bytes) {
            hash = hash * 257 + next;
        }
        return (int) RowHasher.mix(hash);
    }
}
