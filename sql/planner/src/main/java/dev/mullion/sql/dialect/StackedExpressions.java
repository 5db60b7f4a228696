package dev.mullion.sql.dialect;

import dev.mullion.sql.function.Calls;
import dev.mullion.sql.rel.Plans;
import dev.mullion.sql.rel.Rules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * Keeps the optimizer from merging a stack of subqueries into one huge expression. Where each level
 * names a column of the level below twice, the merged expression would double with each.
 */
public final class StackedExpressions {
    private final Calls calls;
    private final int largest;

    /** For each column of a node, how large it would be with all that lies below merged into it. */
    private final Map<RelNode, List<Integer>> sizes = new HashMap<>();

    private StackedExpressions(Calls calls) {
        this.calls = calls;
        largest = calls.session().getTableConfig().get(LongExpressions.LARGEST_WHOLE) / 2;
    }

    public static RelNode apply(RelNode plan) {
        return new StackedExpressions(new Calls(plan.getCluster())).visit(plan);
    }

    private RelNode visit(RelNode original) {
        RelNode node = Rules.withInputs(original, this::visit);
        List<Integer> below =
                node.getInputs().stream()
                        .flatMap(input -> sizes.getOrDefault(input, List.of()).stream())
                        .toList();
        if (node instanceof Project project) {
            return project(project, below);
        }
        int width = Plans.width(node);
        sizes.put(
                node,
                IntStream.range(0, width).mapToObj(column -> size(node, column, below)).toList());
        return node;
    }

    private static int size(RelNode node, int column, List<Integer> below) {
        if (node instanceof Aggregate groups) {
            return column < groups.getGroupCount()
                    ? below.get(groups.getGroupSet().nth(column))
                    : 1;
        }
        if (node instanceof SetOp) {
            return IntStream.iterate(column, at -> at < below.size(), at -> at + Plans.width(node))
                    .map(below::get)
                    .max()
                    .orElse(1);
        }
        return column < below.size() ? below.get(column) : 1;
    }

    private RelNode project(Project project, List<Integer> below) {
        List<RexNode> columns = new ArrayList<>(project.getProjects());
        List<Integer> own = new ArrayList<>(Collections.nCopies(columns.size(), 1));
        for (int i = 0; i < columns.size(); i++) {
            RexNode column = columns.get(i);
            int size = merged(column, below);
            if (column instanceof RexCall && size > largest && size > 2 * column.nodeCount()) {
                columns.set(i, calls.once(column, ""));
            } else {
                own.set(i, size);
            }
        }
        RelNode result =
                columns.equals(project.getProjects())
                        ? project
                        : project.copy(
                                project.getTraitSet(),
                                project.getInput(),
                                columns,
                                project.getRowType());
        sizes.put(result, own);
        return result;
    }

    private static int merged(RexNode node, List<Integer> below) {
        if (node instanceof RexCall call) {
            return call.getOperator().isDeterministic()
                    ? 1 + call.getOperands().stream().mapToInt(each -> merged(each, below)).sum()
                    : 1;
        }
        return node instanceof RexInputRef column ? below.get(column.getIndex()) : 1;
    }
}
