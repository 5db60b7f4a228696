package dev.mullion.columnar.aggregate;

import dev.mullion.columnar.block.ColumnType;
import java.io.Serializable;
import java.util.List;

/**
 * What to compute of a group of rows. Two that compute the same are equal, and the text of each
 * tells it from the others. A row with a NULL argument is left out unless the aggregation says
 * otherwise, and all but COUNT are NULL over no rows.
 */
public interface Aggregation extends Serializable {
    Accumulator accumulator(List<ColumnType> arguments);

    default Accumulator accumulator(ColumnType argument) {
        return accumulator(List.of(argument));
    }

    /** Whether a repeated value leaves the result as it was, so that DISTINCT changes nothing. */
    default boolean ignoresRepeats() {
        return false;
    }

    /** Whether the result shows the order in which rows were added and merged. */
    default boolean isOrdered() {
        return false;
    }

    /** The same aggregate over the distinct rows. Its slots hold all those rows. */
    default Aggregation distinct() {
        return ignoresRepeats() ? this : new Distinct(this);
    }
}
