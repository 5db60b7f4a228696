package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link ValueList} in the order of a second argument's bytes. */
public record OrderedList(ValueList list, boolean dropsRepeats) implements Aggregation {
    @Override
    public Accumulator accumulator(List<ColumnType> arguments) {
        return new RowSlots(arguments, ignoresRepeats()) {
            @Override
            boolean @Nullable [] leftOut(Block rows) {
                return list.kind() == ValueList.Kind.ARRAY_AGG ? null : super.leftOut(rows);
            }

            @Override
            public Column finish() {
                return bytesOf(
                        state -> {
                            Block values = byLastColumn(rowsOf(state)).project(new int[] {0});
                            Block kept =
                                    ignoresRepeats()
                                            ? RowSlots.distinct(values, arguments.subList(0, 1))
                                            : values;
                            return PackedRows.pack(
                                    kept.slice(0, Math.min(list.limit(), kept.rows())));
                        });
            }
        };
    }

    @Override
    public boolean ignoresRepeats() {
        return dropsRepeats || list.ignoresRepeats();
    }

    @Override
    public boolean isOrdered() {
        return true;
    }

    @Override
    public String toString() {
        return list + (dropsRepeats ? "_DISTINCT" : "") + "_ORDERED";
    }
}
