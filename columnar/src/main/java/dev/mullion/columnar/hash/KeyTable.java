package dev.mullion.columnar.hash;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Doubles;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.sort.SortKey;
import java.util.Arrays;
import java.util.List;

/** Numbers the distinct keys of any number of blocks from 0, in order of first appearance. */
public final class KeyTable {
    private static final long ID_MASK = 0xFFFF_FFFFL;

    private final List<SortKey> keys;
    private final ColumnBuilder[] stored;

    /** Open addressing. A slot holds half of a hash above 1 + the key's id, or 0 when free. */
    private long[] slots = new long[256];

    private int size;

    public KeyTable(List<SortKey> keys) {
        this.keys = keys;
        stored =
                keys.stream()
                        .map(key -> ColumnBuilder.of(key.type()))
                        .toArray(ColumnBuilder[]::new);
    }

    public int size() {
        return size;
    }

    public long byteSize() {
        return (long) Long.BYTES * slots.length
                + Arrays.stream(stored).mapToLong(ColumnBuilder::byteSize).sum();
    }

    /** The id of each row's key. Keys not seen before are added. */
    public int[] idsOf(Block block) {
        long[] hashes = RowHasher.hash(block, keys);
        Column[] columns = keys.stream().map(key -> comparable(block, key)).toArray(Column[]::new);
        int[] ids = new int[block.rows()];
        for (int row = 0; row < ids.length; row++) {
            ids[row] = idOf(columns, row, hashes[row] << Integer.SIZE);
        }
        return ids;
    }

    private int idOf(Column[] columns, int row, long tag) {
        int mask = slots.length - 1;
        int at = (int) (tag >>> Integer.SIZE) & mask;
        for (long slot = slots[at]; slot != 0; slot = slots[at]) {
            int id = (int) slot - 1;
            if ((slot & ~ID_MASK) == tag && matches(id, columns, row)) {
                return id;
            }
            at = (at + 1) & mask;
        }
        for (int key = 0; key < columns.length; key++) {
            stored[key].appendFrom(columns[key], row);
        }
        slots[at] = tag | ++size;
        if (size * 2 > slots.length) {
            grow();
        }
        return size - 1;
    }

    private boolean matches(int id, Column[] columns, int row) {
        for (int key = 0; key < columns.length; key++) {
            if (!stored[key].holds(id, columns[key], row)) {
                return false;
            }
        }
        return true;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[old.length * 2];
        int mask = slots.length - 1;
        for (long slot : old) {
            if (slot != 0) {
                int at = (int) (slot >>> Integer.SIZE) & mask;
                while (slots[at] != 0) {
                    at = (at + 1) & mask;
                }
                slots[at] = slot;
            }
        }
    }

    private static Column comparable(Block block, SortKey key) {
        Column column = block.column(key.column());
        return key.type().kind() == ColumnType.Kind.DOUBLE
                ? new LongColumn(Doubles.ordered((LongColumn) column, key.type()), column.nulls())
                : column;
    }
}
