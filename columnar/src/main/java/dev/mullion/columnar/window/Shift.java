package dev.mullion.columnar.window;

import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.block.LongColumn;
import java.util.List;
import java.util.OptionalLong;

/**
 * LAG and LEAD. A NULL offset gives NULL, and a negative one looks the other way.
 *
 * @param fallback the value for a row outside the partition, or {@link #NO_COLUMN} for NULL
 */
public record Shift(Direction direction, int value, int offset, int fallback, boolean ignoreNulls)
        implements WindowCall {

    public enum Direction {
        LAG,
        LEAD
    }

    @Override
    public WindowKernel kernel(WindowPlan plan) {
        return this::evaluate;
    }

    @Override
    public Reach reach(WindowPlan plan) {
        OptionalLong rows = plan.constant(offset);
        return rows.isEmpty() || ignoreNulls
                ? Reach.ANY_ROW
                : Reach.NEIGHBOURS.plus(rows.getAsLong());
    }

    @Override
    public List<MarkRule> marks(WindowPlan plan) {
        return ignoreNulls ? List.of(new MarkRule.Values(value)) : List.of();
    }

    private Column evaluate(ChunkView view) {
        LongColumn offsets = (LongColumn) view.column(offset);
        Column outside =
                fallback == NO_COLUMN
                        ? Columns.allNull(view.plan().types().get(value), view.size())
                        : view.column(fallback);
        Column shifted = view.rows().pick(value, positions(view, offsets.values()), outside);
        return Columns.alsoNullWhere(shifted, offsets.nulls());
    }

    private int[] positions(ChunkView view, long[] offsets) {
        Marks values = ignoreNulls ? view.rows().marks(new MarkRule.Values(value)) : null;
        int[] starts = view.partitionStarts();
        int[] ends = view.partitionEnds();
        int base = view.base();
        int sign = direction == Direction.LAG ? -1 : 1;
        int[] positions = new int[starts.length];
        for (int row = 0; row < positions.length; row++) {
            long steps =
                    sign
                            * Math.max(
                                    -SortedRows.BEYOND_ANY_PARTITION,
                                    Math.min(SortedRows.BEYOND_ANY_PARTITION, offsets[row]));
            long position =
                    values == null ? base + row + steps : valueAway(values, base + row, steps);
            long isOutside = ((position - starts[row]) | (ends[row] - 1L - position)) >> 63;
            positions[row] = (int) (position | isOutside);
        }
        return positions;
    }

    private static int valueAway(Marks values, int position, long steps) {
        if (steps == 0) {
            return position;
        }
        return values.select(
                steps < 0 ? values.rank(position) + steps : values.rank(position + 1) + steps - 1);
    }
}
