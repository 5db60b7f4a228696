package dev.mullion.sql.index;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;

/** How a {@link Measure} is computed from the rows of an index, and from which of their values. */
record Recipe(Step step, List<RexNode> arguments) {
    enum Step {
        /** The query's own call, as in the SUM of sums. */
        SAME,
        /** The sum of counts, and 0 over no rows. */
        ADD_COUNTS,
        /** The average, from a sum and a count. */
        AVERAGE,
        UNITE_BITMAPS,
        /** The size of the union of bitmaps. */
        COUNT_MEMBERS,
        UNITE_SKETCHES
    }

    static Recipe unchanged(List<RexNode> arguments) {
        return new Recipe(Step.SAME, arguments);
    }

    Recipe map(UnaryOperator<RexNode> change) {
        return new Recipe(step, arguments.stream().map(change).toList());
    }
}
