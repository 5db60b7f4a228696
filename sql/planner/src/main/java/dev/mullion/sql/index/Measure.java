package dev.mullion.sql.index;

import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.aggregate.Aggregation;
import dev.mullion.sql.aggregate.OwnAggregate;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** An aggregate call of a query, with its arguments as expressions. */
record Measure(AggregateCall call, List<RexNode> arguments) {
    /** Whether the result stays the same if rows with equal arguments are merged into one. */
    boolean ignoresRepeats() {
        return call.isDistinct()
                || OwnAggregate.aggregationOf(call).filter(Aggregation::ignoresRepeats).isPresent();
    }

    /** Null for an aggregate that no index stores. */
    @Nullable AggregateKind kind() {
        return OwnAggregate.aggregationOf(call).orElse(null) instanceof AggregateKind kind
                ? kind
                : null;
    }
}
