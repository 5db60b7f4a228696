package dev.mullion.columnar.window;

import dev.mullion.columnar.Heap;
import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.hash.KeyTable;
import dev.mullion.columnar.sort.SortKey;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DISTINCT: counts each value's rows in the frame, and reports only its first and last. */
final class DistinctRows implements FrameRows {
    /** Values that have left the frame are forgotten once this many have piled up. */
    private static final int STALE_VALUES = 1 << 16;

    private static final long MAX_BYTES = Heap.bytesPerJob() / 4;

    /** An aggregate of the distinct values in the frame, which are known by their ids. */
    interface Values {
        void enter(int id, Chunk chunk, int row);

        void leave(int id, Chunk chunk, int row);

        void clear();

        void emit();

        Column finish();

        default boolean canRemove() {
            return true;
        }

        default boolean isOrdered() {
            return false;
        }
    }

    /** Flags the rows that the aggregate leaves out, or gives null for none. */
    interface Skipped {
        boolean @Nullable [] rows(Chunk chunk);
    }

    private final AggregateInput input;
    private final Skipped skipped;
    private final Values values;
    private final List<SortKey> keys;
    private KeyTable table;
    private PerChunk<int[]> ids = new PerChunk<>(this::identify);
    private int[] rowsOfValue = {};

    /** The ids in the frame, and each one's place in that list, so that clearing is cheap. */
    private int[] present = {};

    private int[] placeOfValue = {};
    private int presentCount;

    DistinctRows(WindowPlan plan, AggregateInput input, Skipped skipped, Values values) {
        this.input = input;
        this.skipped = skipped;
        this.values = values;
        keys = SortKey.renumber(plan.keysOn(input.arguments()), 0);
        table = new KeyTable(keys);
    }

    @Override
    public boolean begin() {
        if (table.size() < 2L * presentCount + STALE_VALUES) {
            return true;
        }
        table = new KeyTable(keys);
        ids = new PerChunk<>(this::identify);
        return false;
    }

    @Override
    public void clear() {
        while (presentCount > 0) {
            rowsOfValue[present[--presentCount]] = 0;
        }
        values.clear();
    }

    @Override
    public void add(Chunk chunk, int row) {
        int id = ids.of(chunk)[row];
        if (id >= 0 && rowsOfValue[id]++ == 0) {
            placeOfValue[id] = presentCount;
            present[presentCount++] = id;
            values.enter(id, chunk, row);
        }
    }

    @Override
    public void remove(Chunk chunk, int row) {
        int id = ids.of(chunk)[row];
        if (id >= 0 && --rowsOfValue[id] == 0) {
            int moved = present[--presentCount];
            present[placeOfValue[id]] = moved;
            placeOfValue[moved] = placeOfValue[id];
            values.leave(id, chunk, row);
        }
    }

    @Override
    public boolean canRemove() {
        return values.canRemove();
    }

    @Override
    public boolean isOrdered() {
        return values.isOrdered();
    }

    @Override
    public void emit() {
        values.emit();
    }

    @Override
    public Column finish() {
        return values.finish();
    }

    /** Each row's id, or -1 if the aggregate skips the row. */
    private int[] identify(Chunk chunk) {
        Block arguments = chunk.columns(input.arguments());
        int[] rowIds = table.idsOf(arguments);
        boolean[] skippedRows = skipped.rows(chunk);
        for (int row = 0; skippedRows != null && row < rowIds.length; row++) {
            rowIds[row] = skippedRows[row] ? -1 : rowIds[row];
        }
        if (table.byteSize() + 3L * Integer.BYTES * table.size() > MAX_BYTES) {
            throw new UserError(
                    "A DISTINCT window aggregate holds "
                            + table.size()
                            + " values at once, more than fit in memory."
                            + " Narrow the frame, use GROUP BY and a join, or give the process more memory.");
        }
        if (rowsOfValue.length < table.size()) {
            int capacity = table.size() + table.size() / 2;
            rowsOfValue = Arrays.copyOf(rowsOfValue, capacity);
            present = Arrays.copyOf(present, capacity);
            placeOfValue = Arrays.copyOf(placeOfValue, capacity);
        }
        return rowIds;
    }
}
