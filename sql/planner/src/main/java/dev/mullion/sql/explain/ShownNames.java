package dev.mullion.sql.explain;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexNode;
import org.apache.commons.lang3.StringUtils;
import org.apache.flink.table.planner.plan.nodes.physical.batch.BatchPhysicalGroupAggregateBase;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalGroupAggregate;
import org.apache.flink.table.planner.plan.schema.TableSourceTable;
import org.apache.flink.table.planner.utils.JavaScalaConversionUtil;
import org.jspecify.annotations.Nullable;

/**
 * Names the columns of a plan's nodes as the user would: {@code staff.team}, an alias, or the
 * expression where the planner made a name up.
 */
final class ShownNames {
    private static final Pattern MADE_UP = Pattern.compile(".*\\$.*|_?c?\\d+");
    private static final int MAX_LENGTH = 200;

    private final IdentityHashMap<RelNode, List<String>> known = new IdentityHashMap<>();

    /** Expressions over the columns of a node's inputs, side by side. */
    ExpressionText over(RelNode node) {
        return new ExpressionText(
                node.getInputs().stream().flatMap(input -> of(input).stream()).toList(),
                node.getCluster().getRexBuilder());
    }

    List<String> of(RelNode node) {
        List<String> names = known.get(node);
        if (names == null) {
            names = derive(node);
            known.put(node, names);
        }
        return names;
    }

    /** The calls of an aggregate. Those of a final one are written over the partial one's input. */
    List<String> calls(BatchPhysicalGroupAggregateBase aggregate) {
        RelNode first = aggregate;
        while (!(first instanceof BatchPhysicalGroupAggregateBase step && !step.isMerge())) {
            first = first.getInput(0);
        }
        return JavaScalaConversionUtil.toJava(
                        ((BatchPhysicalGroupAggregateBase) first).getAggCallList())
                .stream()
                .map(over(first)::aggregate)
                .toList();
    }

    List<String> calls(StreamPhysicalGroupAggregate aggregate) {
        return JavaScalaConversionUtil.toJava(aggregate.aggCalls()).stream()
                .map(over(aggregate)::aggregate)
                .toList();
    }

    static List<RexNode> outputs(Calc calc) {
        return calc.getProgram().getProjectList().stream()
                .map(calc.getProgram()::expandLocalRef)
                .toList();
    }

    /** The name of a scanned table, or null for a table function. */
    static @Nullable String table(TableScan scan) {
        TableSourceTable source = scan.getTable().unwrap(TableSourceTable.class);
        if (source == null) {
            List<String> path = scan.getTable().getQualifiedName();
            return path.get(Math.min(2, path.size() - 1));
        }
        var table = source.contextResolvedTable();
        return table.isAnonymous() ? null : table.getIdentifier().getObjectName();
    }

    private List<String> derive(RelNode node) {
        List<String> own = node.getRowType().getFieldNames();
        ExpressionText input = over(node);
        if (node instanceof TableScan scan) {
            String table = table(scan);
            return table == null ? own : own.stream().map(name -> table + "." + name).toList();
        } else if (node instanceof Calc calc) {
            List<RexNode> outputs = outputs(calc);
            return IntStream.range(0, own.size())
                    .mapToObj(
                            i ->
                                    ExpressionText.isColumn(outputs.get(i))
                                                    && !MADE_UP.matcher(input.text(outputs.get(i)))
                                                            .matches()
                                            ? input.text(outputs.get(i))
                                            : aliasOr(own.get(i), input.text(outputs.get(i))))
                    .toList();
        } else if (node instanceof Join) {
            return input.columns().subList(0, own.size());
        } else if (node instanceof BatchPhysicalGroupAggregateBase aggregate) {
            List<Integer> keys =
                    IntStream.concat(
                                    IntStream.of(aggregate.grouping()),
                                    IntStream.of(aggregate.auxGrouping()))
                            .boxed()
                            .toList();
            return aggregated(node, keys, aggregate.isFinal() ? calls(aggregate) : List.of());
        } else if (node instanceof StreamPhysicalGroupAggregate aggregate) {
            return aggregated(
                    node, IntStream.of(aggregate.grouping()).boxed().toList(), calls(aggregate));
        } else if (node instanceof Aggregate aggregate) {
            return aggregated(
                    node,
                    aggregate.getGroupSet().asList(),
                    aggregate.getAggCallList().stream().map(input::aggregate).toList());
        }
        // Sorts, exchanges, windows and the rest hand their input's columns on under the same name.
        List<String> before =
                node.getInputs().isEmpty()
                        ? List.of()
                        : node.getInput(0).getRowType().getFieldNames();
        return own.stream()
                .map(
                        name ->
                                before.contains(name)
                                        ? input.columns().get(before.indexOf(name))
                                        : name)
                .toList();
    }

    private List<String> aggregated(RelNode node, List<Integer> keys, List<String> calls) {
        List<String> names = new ArrayList<>(node.getRowType().getFieldNames());
        for (int i = 0; i < keys.size(); i++) {
            names.set(i, of(node.getInput(0)).get(keys.get(i)));
        }
        for (int i = 0; i < calls.size(); i++) {
            names.set(keys.size() + i, aliasOr(names.get(keys.size() + i), calls.get(i)));
        }
        return names;
    }

    private static String aliasOr(String name, String expression) {
        return MADE_UP.matcher(name).matches()
                ? StringUtils.abbreviate(expression, MAX_LENGTH)
                : name;
    }
}
