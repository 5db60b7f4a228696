package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.sort.BlockSorter;
import dev.mullion.columnar.sort.SortKey;
import java.util.List;

/**
 * {@code window_funnel}: the most steps that were taken in order, within a time of the first. The
 * arguments are a timestamp, and an integer with bit i set if the row is step i. Rows of the same
 * time count in the order of their steps.
 */
public record Funnel(long micros, Mode mode, int steps) implements Aggregation {
    private static final List<SortKey> BY_TIME =
            List.of(
                    SortKey.ascending(0, ColumnType.TIMESTAMP),
                    SortKey.ascending(1, ColumnType.INTEGER));

    public enum Mode {
        DEFAULT,
        /** A repeat of a step that was taken ends the chain. */
        DEDUPLICATION,
        /** Any other row between two steps ends the chain. */
        FIXED,
        /** Each step must be later than the one before. */
        INCREASE
    }

    @Override
    public Accumulator accumulator(List<ColumnType> arguments) {
        BlockSorter sorter = new BlockSorter();
        return new RowSlots(arguments, false) {
            @Override
            public Column finish() {
                return longsOf(
                        state -> {
                            Block rows = rowsOf(state);
                            Block events =
                                    rows.gather(sorter.sort(rows, List.of(), BY_TIME).rows());
                            return longestChain(
                                    ((LongColumn) events.column(0)).values(),
                                    ((LongColumn) events.column(1)).values());
                        });
            }
        };
    }

    /** A later start never finds an earlier row for a step, so each step's search only advances. */
    private int longestChain(long[] times, long[] bits) {
        int[] searches = new int[steps];
        int longest = 0;
        for (int start = 0; start < times.length && longest < steps; start++) {
            int taken = (int) bits[start] & 1;
            for (int last = start; taken > 0 && taken < steps; taken++) {
                int row = Math.max(searches[taken], last + 1);
                while (row < times.length && !decides(taken, bits[row], times[row] > times[last])) {
                    row++;
                }
                searches[taken] = row;
                if (row == times.length
                        || (bits[row] >>> taken & 1) == 0
                        || times[row] - times[start] > micros) {
                    break;
                }
                last = row;
            }
            longest = Math.max(longest, taken);
        }
        return longest;
    }

    /** Whether a row either is the step that is wanted next, or ends the chain. */
    private boolean decides(int step, long bits, boolean isLater) {
        boolean isStep = (bits >>> step & 1) == 1;
        return switch (mode) {
            case DEFAULT -> isStep;
            case DEDUPLICATION -> Long.numberOfTrailingZeros(bits) <= step;
            case FIXED -> true;
            case INCREASE -> isStep && isLater;
        };
    }

    @Override
    public String toString() {
        return "WINDOW_FUNNEL[" + micros / 1_000_000 + " " + mode + " " + steps + "]";
    }
}
