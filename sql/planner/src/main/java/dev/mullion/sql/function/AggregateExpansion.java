package dev.mullion.sql.function;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;

/**
 * Rewrites an aggregation as a projection of arguments, Flink's aggregates, and a projection of
 * results: {@code avg(x)} becomes {@code SUM(CAST(x AS DOUBLE)) / COUNT(x)}.
 */
final class AggregateExpansion {
    private final Aggregate original;
    private final RexBuilder builder;
    private final List<RexNode> inputs;
    private final List<AggregateCall> parts = new ArrayList<>();

    AggregateExpansion(Aggregate original) {
        this.original = original;
        this.builder = original.getCluster().getRexBuilder();
        this.inputs = new ArrayList<>(builder.identityProjects(original.getInput().getRowType()));
    }

    RelNode plan() {
        List<RexNode> results =
                new ArrayList<>(
                        builder.identityProjects(original.getRowType())
                                .subList(0, original.getGroupCount()));
        original.getAggCallList().forEach(call -> results.add(result(call)));
        RelNode input = original.getInput();
        if (inputs.size() > input.getRowType().getFieldCount()) {
            List<String> names = input.getRowType().getFieldNames();
            input =
                    LogicalProject.create(
                            input,
                            List.of(),
                            inputs,
                            IntStream.range(0, inputs.size())
                                    .mapToObj(i -> i < names.size() ? names.get(i) : "$f" + i)
                                    .toList(),
                            Set.of());
        }
        RelNode aggregate =
                LogicalAggregate.create(
                        input, List.of(), original.getGroupSet(), original.getGroupSets(), parts);
        return LogicalProject.create(
                aggregate, List.of(), results, original.getRowType(), Set.of());
    }

    private RexNode result(AggregateCall call) {
        if (!(call.getAggregation() instanceof DialectAggregate function)) {
            return reference(call);
        }
        RexNode result =
                function.expand(
                        (flink, arguments) ->
                                reference(
                                        AggregateCall.create(
                                                flink,
                                                call.isDistinct(),
                                                false,
                                                false,
                                                List.of(),
                                                arguments.stream().map(this::input).toList(),
                                                call.filterArg,
                                                null,
                                                RelCollations.EMPTY,
                                                type(flink, arguments, call),
                                                null)),
                        call.isDistinct(),
                        call.getArgList().stream().map(inputs::get).toList());
        return Plans.declared(builder, result, call.getType());
    }

    private RelDataType type(SqlAggFunction function, List<RexNode> arguments, AggregateCall call) {
        return function.inferReturnType(
                new Aggregate.AggCallBinding(
                        builder.getTypeFactory(),
                        function,
                        List.of(),
                        RexUtil.types(arguments),
                        original.getGroupCount(),
                        call.hasFilter()));
    }

    private int input(RexNode argument) {
        return indexIn(inputs, argument);
    }

    private RexNode reference(AggregateCall call) {
        return builder.makeInputRef(
                call.getType(), original.getGroupCount() + indexIn(parts, call));
    }

    private static <T> int indexIn(List<T> list, T item) {
        if (!list.contains(item)) {
            list.add(item);
        }
        return list.indexOf(item);
    }
}
