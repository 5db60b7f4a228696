package dev.mullion.sql.function;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlAggFunction;

/** The dialect's casts and aggregates, for the planning of windows. */
public final class WindowBridge {
    /** An aggregate that Flink can generate code for. */
    public record FlinkCall(SqlAggFunction function, List<RexNode> arguments) {}

    private final Calls calls;

    public WindowBridge(RelOptCluster cluster) {
        calls = new Calls(cluster);
    }

    public RexNode cast(RexNode value, RelDataType type) {
        return calls.cast(value, type);
    }

    public RexNode sortableBytes(RexNode value) {
        return new Comparisons(calls).sortableBytes(value);
    }

    /** The aggregates of ours that have no window kernel each stand for one of Flink's. */
    public FlinkCall flinkCall(RexOver over) {
        if (!(over.getAggOperator() instanceof DialectAggregate aggregate)) {
            return new FlinkCall(over.getAggOperator(), over.getOperands());
        }
        List<FlinkCall> parts = new ArrayList<>();
        aggregate.expand(
                (function, arguments) -> {
                    parts.add(new FlinkCall(function, arguments));
                    return calls.builder.makeInputRef(over.getType(), 0);
                },
                false,
                over.getOperands());
        return parts.get(0);
    }
}
