package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BytesColumn;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.block.Dictionary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MIN and MAX of byte strings. A slot points at a dictionary entry, so no text is copied. */
final class BytesExtreme implements Accumulator {
    private final int sign;
    private @Nullable Dictionary[] dictionaries = {};
    private int[] ids = {};

    BytesExtreme(AggregateKind kind) {
        sign = kind == AggregateKind.MAX ? 1 : -1;
    }

    @Override
    public void reset(int slots) {
        dictionaries = new Dictionary[slots];
        ids = new int[slots];
    }

    @Override
    public void load(Column input, int from, int to) {
        BytesColumn column = (BytesColumn) input;
        ids = Arrays.copyOfRange(column.ids(), from, to);
        dictionaries = new Dictionary[to - from];
        for (int row = from; row < to; row++) {
            dictionaries[row - from] = column.isNull(row) ? null : column.dictionary();
        }
    }

    @Override
    public void merge(int[] targets, Accumulator source, int[] sources, int count) {
        BytesExtreme other = (BytesExtreme) source;
        for (int i = 0; i < count; i++) {
            Dictionary offered = other.dictionaries[sources[i]];
            Dictionary held = dictionaries[targets[i]];
            int id = other.ids[sources[i]];
            if (offered != null
                    && (held == null || sign * offered.compare(id, held, ids[targets[i]]) > 0)) {
                dictionaries[targets[i]] = offered;
                ids[targets[i]] = id;
            }
        }
    }

    /** Each run of slots on one dictionary becomes a column over it, and these are joined. */
    @Override
    @SuppressWarnings("ReferenceEquality") // Only the very same dictionary shares ids.
    public Column finish() {
        List<Column> runs = new ArrayList<>(List.of(Columns.allNull(ColumnType.BYTES, 0)));
        int start = 0;
        for (int slot = 1; slot <= ids.length; slot++) {
            Dictionary dictionary = dictionaries[start];
            if (slot == ids.length || dictionaries[slot] != dictionary) {
                runs.add(
                        dictionary == null
                                ? Columns.allNull(ColumnType.BYTES, slot - start)
                                : new BytesColumn(
                                        dictionary, Arrays.copyOfRange(ids, start, slot), null));
                start = slot;
            }
        }
        return Columns.concat(runs);
    }

    @Override
    public Block save() {
        return new Block(ids.length, finish());
    }

    @Override
    public void restore(Block saved) {
        load(saved.column(0), 0, saved.rows());
    }
}
