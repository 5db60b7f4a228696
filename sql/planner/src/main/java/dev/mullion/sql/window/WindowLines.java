package dev.mullion.sql.window;

import static java.util.stream.Collectors.joining;

import dev.mullion.runtime.window.WindowSteps;
import dev.mullion.sql.explain.SelfExplaining;
import dev.mullion.sql.explain.SelfExplaining.Step;
import dev.mullion.sql.explain.SelfExplaining.Surroundings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/** A window's lines of EXPLAIN. */
record WindowLines(WindowSpec spec, boolean placed, Surroundings surroundings) {
    List<Step> steps(WindowSteps ids, boolean sharesBins) {
        List<String> partition =
                spec.partition().stream().map(surroundings.inputColumns()::get).toList();
        List<String> order = spec.order().stream().map(this::sortKey).toList();
        List<Step> steps = new ArrayList<>();
        steps.add(
                new Step(
                        "Window aggregate: "
                                + spec.calls().stream().map(this::call).collect(joining(", ")),
                        ids.evaluation()));
        String keys = Stream.concat(partition.stream(), order.stream()).collect(joining(", "));
        steps.add(new Step(keys.isEmpty() ? "Buffer" : "Sort: " + keys, ids.sort()));
        String movement =
                placed
                        ? "Split within buckets (hash keys: " + String.join(", ", partition)
                        : "Repartition ("
                                + method(partition, order, sharesBins)
                                + "; "
                                + surroundings.nextSlice();
        steps.add(new Step(movement + ")" + pruning(), ids.shuffle()));
        return steps;
    }

    private static String method(List<String> partition, List<String> order, boolean sharesBins) {
        if (!partition.isEmpty()) {
            return "hash keys: " + String.join(", ", partition);
        }
        if (!sharesBins) {
            return "to one worker";
        }
        return order.isEmpty() ? "round robin" : "range keys: " + String.join(", ", order);
    }

    private String pruning() {
        return spec.limit() == null
                ? ""
                : ", after pruning to the top " + spec.limit().rows() + " of each partition";
    }

    private String sortKey(RelFieldCollation key) {
        boolean descending = key.getDirection().isDescending();
        boolean nullsLast = key.nullDirection == RelFieldCollation.NullDirection.LAST;
        return surroundings.inputColumns().get(key.getFieldIndex())
                + (descending ? " DESC" : "")
                + (nullsLast == descending ? "" : " NULLS " + key.nullDirection);
    }

    private String call(Call call) {
        String arguments = call.arguments().stream().map(this::operand).collect(joining(", "));
        return call.sqlName()
                + (call.flags().distinct() ? "(DISTINCT " : "(")
                + (arguments.isEmpty() && call.function() == WindowFunction.COUNT ? "*" : arguments)
                + ")"
                + (call.flags().fromLast() ? " FROM LAST" : "")
                + (call.flags().ignoreNulls() ? " IGNORE NULLS" : "")
                + (call.filter() == null ? "" : " FILTER (WHERE " + operand(call.filter()) + ")");
    }

    private String operand(RexNode operand) {
        return operand instanceof RexInputRef column
                ? surroundings.inputColumns().get(column.getIndex())
                : SelfExplaining.literal((RexLiteral) operand);
    }
}
