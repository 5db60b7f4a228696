package dev.mullion.sql.aggregate;

import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.columnar.aggregate.Aggregation;
import dev.mullion.sql.function.Calls;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * An {@link Aggregation} in a plan. Calcite's rules know nothing of it, so none splits or retypes
 * it. It is NULL over no rows; what SQL gives instead comes from a projection above.
 */
public final class OwnAggregate extends SqlAggFunction {
    private final Aggregation aggregation;
    private final RelDataType type;

    OwnAggregate(Aggregation aggregation, RelDataType type) {
        super(
                aggregation.toString(),
                null,
                SqlKind.OTHER_FUNCTION,
                ReturnTypes.explicit(type),
                null,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.SYSTEM,
                false,
                false,
                Optionality.FORBIDDEN);
        this.aggregation = aggregation;
        this.type = type;
    }

    /**
     * @param filter the boolean column of a FILTER clause, or -1
     * @param type the result's type, which must be nullable
     */
    public static AggregateCall call(
            Aggregation aggregation,
            boolean distinct,
            List<Integer> arguments,
            int filter,
            RelDataType type) {
        return AggregateExpansion.call(
                new OwnAggregate(aggregation, type),
                distinct && !aggregation.ignoresRepeats(),
                arguments,
                filter,
                type);
    }

    /** The call's aggregation, if it is one of these or Calcite's COUNT. */
    public static Optional<Aggregation> aggregationOf(AggregateCall call) {
        if (call.getAggregation() instanceof OwnAggregate own) {
            return Optional.of(own.aggregation);
        }
        return call.getAggregation().getKind() == SqlKind.COUNT
                        && !call.isApproximate()
                        && call.getAggregation().getName().equals("COUNT")
                ? Optional.of(AggregateKind.COUNT)
                : Optional.empty();
    }

    public static boolean occursIn(Aggregate node) {
        return node.getAggCallList().stream()
                .anyMatch(call -> call.getAggregation() instanceof OwnAggregate);
    }

    /** The same rows from Flink's aggregates, between two projections. */
    public static RelNode lower(Aggregate node) {
        Calls calls = new Calls(node.getCluster());
        // To mix DISTINCT with other calls, Flink's batch planner takes the MIN of each result.
        boolean flinkTakesDistinct =
                !calls.session().isBatchMode()
                        || node.getAggCallList().stream()
                                .allMatch(call -> FlinkAggregates.hasOrder(call.getType()));
        return new AggregateExpansion(node)
                .rewrite(
                        (call, parts, arguments) ->
                                aggregationOf(call)
                                        .flatMap(
                                                aggregation -> {
                                                    boolean count =
                                                            aggregation.equals(AggregateKind.COUNT);
                                                    if (call.isDistinct() && !flinkTakesDistinct) {
                                                        return Optional.of(
                                                                new FlinkAggregates(
                                                                                calls, parts, false)
                                                                        .lower(
                                                                                aggregation
                                                                                        .distinct(),
                                                                                call.getType(),
                                                                                arguments));
                                                    }
                                                    FlinkAggregates flinks =
                                                            new FlinkAggregates(
                                                                    calls,
                                                                    parts,
                                                                    call.isDistinct());
                                                    return count
                                                            ? flinks.count(arguments)
                                                            : Optional.of(
                                                                    flinks.lower(
                                                                            aggregation,
                                                                            call.getType(),
                                                                            arguments));
                                                }));
    }

    public Aggregation aggregation() {
        return aggregation;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof OwnAggregate own
                && own.aggregation.equals(aggregation)
                && own.type.equals(type);
    }

    @Override
    public int hashCode() {
        return getName().hashCode();
    }
}
