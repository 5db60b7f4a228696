package dev.mullion.sql.window;

import static java.util.stream.Collectors.joining;

import dev.mullion.runtime.window.WindowSteps;
import dev.mullion.sql.explain.SelfExplaining;
import dev.mullion.sql.explain.SelfExplaining.Step;
import dev.mullion.sql.explain.SelfExplaining.Surroundings;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/** A window's lines of EXPLAIN, given the names of its input's columns. */
record WindowLines(WindowSpec spec, List<String> columns) {
    List<Step> steps(
            WindowSteps ids, boolean sharesBins, boolean placed, Surroundings surroundings) {
        String movement =
                placed
                        ? "Split within buckets (hash keys: " + String.join(", ", partition())
                        : repartition(sharesBins, surroundings);
        return List.of(
                new Step("Window aggregate: " + calls(), ids.evaluation()),
                new Step(sort(), ids.sort()),
                new Step(movement + ")" + pruning(), ids.shuffle()));
    }

    List<Step> streamSteps(WindowSteps ids, String kind, Surroundings surroundings) {
        return List.of(
                new Step("Window aggregate: " + calls() + " (" + kind + ")", ids.evaluation()),
                new Step(sort(), ids.sort()),
                new Step(repartition(false, surroundings) + ")", ids.shuffle()));
    }

    String calls() {
        return spec.calls().stream().map(this::call).collect(joining(", "));
    }

    private List<String> partition() {
        return spec.partition().stream().map(columns::get).toList();
    }

    private List<String> order() {
        return spec.order().stream().map(this::sortKey).toList();
    }

    private String sort() {
        String keys = Stream.concat(partition().stream(), order().stream()).collect(joining(", "));
        return keys.isEmpty() ? "Buffer" : "Sort: " + keys;
    }

    private String repartition(boolean sharesBins, Surroundings surroundings) {
        return "Repartition ("
                + method(partition(), order(), sharesBins)
                + "; "
                + surroundings.nextSlice();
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
        return columns.get(key.getFieldIndex())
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
                ? columns.get(column.getIndex())
                : SelfExplaining.literal((RexLiteral) operand);
    }
}
