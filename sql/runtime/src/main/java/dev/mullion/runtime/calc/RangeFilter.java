package dev.mullion.runtime.calc;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.LongColumn;
import java.io.Serializable;
import java.util.List;

/** Keeps the rows in which a {@link LongColumn} is not NULL and lies in one of a few ranges. */
public record RangeFilter(int column, List<Range> ranges) implements Serializable {
    private static final List<Range> ANY_VALUE = List.of(new Range(Long.MIN_VALUE, Long.MAX_VALUE));

    /** Both ends are included, and {@code least <= greatest}. */
    public record Range(long least, long greatest) implements Serializable {}

    /** Moves the kept rows among the first {@code count} to the front, and tells their number. */
    int narrow(Block block, int[] rows, int count) {
        LongColumn tested = (LongColumn) block.column(column);
        int kept =
                ranges.equals(ANY_VALUE)
                        ? count
                        : ranges.size() == 1
                                ? inRange(tested.values(), ranges.get(0), rows, count)
                                : inAnyRange(tested.values(), rows, count);
        boolean[] nulls = tested.nulls();
        return nulls == null ? kept : withoutNulls(nulls, rows, kept);
    }

    private static int inRange(long[] values, Range range, int[] rows, int count) {
        long least = range.least;
        long span = range.greatest - least;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[kept] = row;
            kept += within(values[row] - least, span);
        }
        return kept;
    }

    private int inAnyRange(long[] values, int[] rows, int count) {
        int[] hits = new int[count];
        for (Range range : ranges) {
            for (int i = 0; i < count; i++) {
                hits[i] |= within(values[rows[i]] - range.least, range.greatest - range.least);
            }
        }
        int kept = 0;
        for (int i = 0; i < count; i++) {
            rows[kept] = rows[i];
            kept += hits[i];
        }
        return kept;
    }

    private static int withoutNulls(boolean[] nulls, int[] rows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[kept] = row;
            kept += nulls[row] ? 0 : 1;
        }
        return kept;
    }

    /** 1 if {@code distance <= span} unsigned, else 0. Random rows would mispredict a branch. */
    private static int within(long distance, long span) {
        return (int) (~((~span & distance) | (~(span ^ distance) & (span - distance))) >>> 63);
    }
}
