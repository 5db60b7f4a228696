package dev.mullion.sql.aggregate;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Comparisons;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlOperator;

/** The dialect's casts and aggregates, for the planning of windows. */
public final class WindowBridge {
    /** An aggregate that has no {@code WindowFunction}. */
    public record FlinkCall(SqlAggFunction function, List<RexNode> arguments) {}

    private static final Set<String> SIZES = Set.of("$bitmap_count", "$hll_cardinality");

    private final Calls calls;

    public WindowBridge(RelOptCluster cluster) {
        calls = new Calls(cluster);
    }

    public static RelDataType totalType(
            RelDataTypeFactory factory, AggregateKind kind, RelDataType input) {
        return Aggregates.totalType(factory, kind, input);
    }

    public RexNode cast(RexNode value, RelDataType type) {
        return calls.cast(value, type);
    }

    public RexNode sortableBytes(RexNode value) {
        return new Comparisons(calls).sortableBytes(value);
    }

    public FlinkCall flinkCall(RexOver over) {
        return new FlinkCall(over.getAggOperator(), over.getOperands());
    }

    /** Makes the OVER expression of one part of an expanded aggregate. */
    public interface Windowing {
        RexNode over(SqlAggFunction function, List<RexNode> arguments, boolean distinct);
    }

    public static boolean isDialectAggregate(SqlAggFunction function) {
        return function instanceof DialectAggregate;
    }

    /** The dialect's aggregate of this name, which there must be. */
    public SqlAggFunction aggregate(String name) {
        return new DialectAggregate(name, calls, requireNonNull(Aggregates.ALL.get(name)));
    }

    /** The aggregate that does the work of a scalar function of another, if they make a size. */
    public static Optional<SqlAggFunction> fused(SqlOperator scalar, SqlAggFunction function) {
        return SIZES.contains(scalar.getName()) && function instanceof DialectAggregate aggregate
                ? aggregate.size().map(SqlAggFunction.class::cast)
                : Optional.empty();
    }

    /** A dialect aggregate's value, in terms of {@link OwnAggregate}s and COUNT over a window. */
    public static RexNode expand(
            SqlAggFunction function,
            List<RexNode> arguments,
            boolean distinct,
            Windowing windowing) {
        return ((DialectAggregate) function)
                .expand(windowing::over, Aggregates.Use.EACH_ROW, distinct, arguments);
    }
}
