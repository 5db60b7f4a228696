package dev.mullion.sql.join;

import dev.mullion.sql.rel.Rules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/**
 * Orders inner joins. Of all pairs that have a key, the one with the smallest result is joined
 * first. The written order stays unless this avoids a nested loop or is clearly cheaper.
 */
final class JoinOrder {
    /** What a row costs if it comes of a join that moves nothing. */
    private static final double COLOCATED = 0.5;

    /** Sizes are guesses, so a new order must save this share of the cost, and this many rows. */
    private static final double LEAST_SHARE = 0.3;

    private static final double LEAST_ROWS = 1000;

    /** What ties the sides of a join, best first. */
    private enum Link {
        KEY,
        OTHER_CONDITION,
        NONE
    }

    private record Step(JoinTree.Pair pair, Link link, double cost) {}

    private final JoinGraph graph;
    private final JoinKeys keys;
    private final JoinSizes sizes;

    private JoinOrder(JoinGraph graph) {
        this.graph = graph;
        keys = new JoinKeys(graph);
        sizes = new JoinSizes(graph, keys);
    }

    static RelNode improve(RelNode plan) {
        return ShortcutUtils.unwrapTableConfig(plan).get(JoinOptions.DISABLE_REORDER)
                ? plan
                : visit(plan);
    }

    private static RelNode visit(RelNode node) {
        RelNode visited = belowGraph(node);
        if (!JoinGraph.opens(visited)) {
            return visited;
        }
        JoinGraph graph = new JoinGraph(visited);
        return graph.inputs.size() < 3 || graph.inputs.stream().anyMatch(WrittenOrder::isAskedFor)
                ? visited
                : new JoinOrder(graph).plan(visited);
    }

    private static RelNode belowGraph(RelNode node) {
        boolean open = JoinGraph.opens(node);
        return Rules.withInputs(
                node, input -> open && JoinGraph.opens(input) ? belowGraph(input) : visit(input));
    }

    private RelNode plan(RelNode written) {
        JoinTree found = search();
        List<Step> before = steps(graph.written);
        List<Step> after = steps(found);
        double saved = cost(before) - cost(after);
        int order =
                Comparator.<List<Step>>comparingLong(steps -> count(steps, Link.NONE))
                        .thenComparingLong(steps -> count(steps, Link.OTHER_CONDITION))
                        .compare(after, before);
        // What was written lacks the equalities that only follow from others.
        boolean reliesOnImplied =
                before.stream()
                        .anyMatch(
                                step ->
                                        step.link() == Link.KEY
                                                && keys.implied(step.pair()).size()
                                                        == keys.between(step.pair()).size());
        return order < 0
                        || reliesOnImplied
                        || (order == 0 && saved > Math.max(LEAST_ROWS, LEAST_SHARE * cost(before)))
                ? graph.plan(found, keys)
                : written;
    }

    private JoinTree search() {
        List<JoinTree> trees = new ArrayList<>();
        List<Step> open = new ArrayList<>();
        IntStream.range(0, graph.inputs.size())
                .forEach(input -> offer(new JoinTree.Input(input), trees, open));
        while (trees.size() > 1) {
            JoinTree.Pair best =
                    open.stream()
                            .min(Comparator.comparing(Step::link).thenComparingDouble(Step::cost))
                            .orElseThrow()
                            .pair();
            trees.removeIf(tree -> best.inputs().intersects(tree.inputs()));
            open.removeIf(step -> best.inputs().intersects(step.pair().inputs()));
            offer(best, trees, open);
        }
        return trees.get(0);
    }

    private void offer(JoinTree tree, List<JoinTree> trees, List<Step> open) {
        for (JoinTree other : trees) {
            open.add(
                    step(
                            sizes.rows(tree) > sizes.rows(other)
                                    ? new JoinTree.Pair(tree, other)
                                    : new JoinTree.Pair(other, tree)));
        }
        trees.add(tree);
    }

    private Step step(JoinTree.Pair pair) {
        Link link =
                !keys.between(pair).isEmpty()
                        ? Link.KEY
                        : sizes.otherConditions(pair) > 0 ? Link.OTHER_CONDITION : Link.NONE;
        return new Step(pair, link, sizes.rows(pair) * (sizes.colocates(pair) ? COLOCATED : 1));
    }

    private List<Step> steps(JoinTree tree) {
        List<Step> steps = new ArrayList<>();
        if (tree instanceof JoinTree.Pair pair) {
            steps.addAll(steps(pair.left()));
            steps.addAll(steps(pair.right()));
            steps.add(step(pair));
        }
        return steps;
    }

    /** The last join gives the same rows in any order. */
    private static double cost(List<Step> steps) {
        return steps.stream().limit(steps.size() - 1L).mapToDouble(Step::cost).sum();
    }

    private static long count(List<Step> steps, Link link) {
        return steps.stream().filter(step -> step.link() == link).count();
    }
}
