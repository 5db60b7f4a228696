package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.ColumnType;
import java.util.List;

/**
 * Finishes partial sums and their counts as {@link AggregateKind#AVG} would have the values.
 *
 * @param ofIntegers whether the values were integers, even if their sums are wide decimals
 */
public record AverageOfSums(boolean ofIntegers) implements Aggregation {
    @Override
    public Accumulator accumulator(List<ColumnType> arguments) {
        return AggregateKind.AVG.accumulator(ofIntegers ? ColumnType.INTEGER : arguments.get(0));
    }

    @Override
    public String toString() {
        return "AVG_OF_SUMS";
    }
}
