package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Another aggregation over the distinct rows of its arguments. */
record Distinct(Aggregation of) implements Aggregation {
    @Override
    public Accumulator accumulator(List<ColumnType> arguments) {
        return new RowSlots(arguments, true) {
            /** The other aggregation decides on NULLs. */
            @Override
            boolean @Nullable [] leftOut(Block rows) {
                return null;
            }

            @Override
            public Column finish() {
                Accumulator results = of.accumulator(arguments);
                results.reset(slots());
                forEachState(
                        (state, slot) -> {
                            Block rows = rowsOf(state);
                            int[] targets = new int[rows.rows()];
                            Arrays.fill(targets, slot);
                            results.add(targets, rows);
                        });
                return results.finish();
            }
        };
    }

    @Override
    public boolean ignoresRepeats() {
        return true;
    }

    @Override
    public boolean isOrdered() {
        return of.isOrdered();
    }

    @Override
    public String toString() {
        return "DISTINCT_" + of;
    }
}
