package dev.mullion.sql.explain;

import dev.mullion.columnar.join.Side;
import dev.mullion.connector.ScanDescription;
import dev.mullion.sql.join.Estimates;
import dev.mullion.sql.join.JoinNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelDistribution;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Exchange;
import org.apache.calcite.rel.core.Values;
import org.apache.flink.table.planner.plan.trait.FlinkRelDistribution;
import org.jspecify.annotations.Nullable;

/** Lays a physical plan out as indented lines, and numbers its slices from the top. */
final class PlanTree {
    /**
     * @param steps the ids under which the line's figures may be reported, the best first
     */
    record Line(int depth, String text, long estimatedRows, List<String> steps) {}

    private final List<Line> lines = new ArrayList<>();
    private final Set<RelNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final ShownNames names = new ShownNames();
    private final NodeText words = new NodeText(names, this::nextSlice);
    private final int workers;
    private int slices;

    private PlanTree(int workers) {
        this.workers = workers;
    }

    /**
     * @param target the table that the rows go to, or null for the client
     */
    static List<Line> of(RelNode query, @Nullable String target, int workers) {
        PlanTree tree = new PlanTree(workers);
        if (target != null) {
            tree.line(0, "Insert into " + target + " (" + tree.nextSlice() + ")", query);
        } else if (!onOneWorker(query)) {
            tree.line(0, "Gather (" + tree.nextSlice() + ")", query);
        }
        tree.add(query, tree.lines.size());
        return tree.lines;
    }

    static boolean onOneWorker(RelNode node) {
        if (node instanceof Exchange exchange) {
            RelDistribution.Type type = exchange.getDistribution().getType();
            return type == RelDistribution.Type.SINGLETON
                    || type == RelDistribution.Type.BROADCAST_DISTRIBUTED;
        }
        if (node instanceof SelfExplaining) {
            return node.getTraitSet().contains(FlinkRelDistribution.SINGLETON());
        }
        return node.getInputs().isEmpty()
                ? node instanceof Values
                : !(node instanceof JoinNode)
                        && node.getInputs().stream().allMatch(PlanTree::onOneWorker);
    }

    private void add(RelNode node, int depth) {
        int before = lines.size();
        boolean shared = !seen.add(node);
        if (node instanceof SelfExplaining own) {
            addSteps(node, own.steps(surroundings(node)), depth);
        } else {
            words.of(node)
                    .ifPresent(
                            text -> line(depth, text + (shared ? " [same as above]" : ""), node));
        }
        int added = lines.size() - before;
        if (node instanceof JoinNode join && !shared) {
            addInput(join, Side.LEFT, depth + 1);
            addInput(join, Side.RIGHT, depth + 1);
        } else if (!shared || added == 0) {
            node.getInputs().stream()
                    .limit(node instanceof SelfExplaining ? 1 : Long.MAX_VALUE)
                    .forEach(input -> add(input, depth + added));
        }
    }

    private void addInput(JoinNode join, Side side, int depth) {
        RelNode input = join.input(side);
        boolean moves = !join.strategy().stays(side);
        if (moves) {
            String text = JoinText.of(join.strategy().route(side), names.of(input), nextSlice());
            lines.add(new Line(depth, text, estimate(input), List.of(join.step(side))));
        }
        add(input, moves ? depth + 1 : depth);
    }

    private void addSteps(RelNode node, List<SelfExplaining.Step> steps, int depth) {
        for (int i = 0; i < steps.size(); i++) {
            SelfExplaining.Step step = steps.get(i);
            boolean top = i == 0 || node.getInputs().isEmpty();
            lines.add(
                    new Line(
                            depth + i,
                            step.text(),
                            estimate(top ? node : node.getInput(0)),
                            i == 0 ? List.of(step.id(), Meters.step(node)) : List.of(step.id())));
        }
    }

    private void line(int depth, String text, RelNode node) {
        List<String> steps =
                node instanceof JoinNode join
                        ? List.of(join.step(), Meters.step(node))
                        : List.of(Meters.step(node));
        lines.add(new Line(depth, text, estimate(node), steps));
    }

    private static long estimate(RelNode node) {
        return NodeText.description(node)
                .map(ScanDescription::rows)
                .orElseGet(() -> Math.round(Estimates.rows(node)));
    }

    private String nextSlice() {
        return "slice: " + ++slices + "; workers: " + workers;
    }

    private SelfExplaining.Surroundings surroundings(RelNode node) {
        return new SelfExplaining.Surroundings() {
            @Override
            public List<String> inputColumns() {
                return names.over(node).columns();
            }

            @Override
            public String call(AggregateCall call) {
                return names.over(node).aggregate(call);
            }

            @Override
            public String nextSlice() {
                return PlanTree.this.nextSlice();
            }

            @Override
            public int workers() {
                return workers;
            }
        };
    }
}
