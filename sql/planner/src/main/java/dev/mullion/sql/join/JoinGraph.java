package dev.mullion.sql.join;

import dev.mullion.sql.index.Rexes;
import dev.mullion.sql.rel.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Snapshot;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Inner joins that lie directly above one another, as their inputs and conditions. Expressions here
 * number the columns of all inputs in a row.
 */
final class JoinGraph {

    final RexBuilder builder;
    final List<RelNode> inputs = new ArrayList<>();
    final List<RexNode> conditions = new ArrayList<>();
    final JoinTree written;

    private final RelNode root;
    private final List<RexNode> outputs;

    /** For each column, the input that has it. */
    private final List<Integer> owners = new ArrayList<>();

    private record Part(JoinTree tree, List<RexNode> columns) {}

    /** A plan, and which of the graph's columns it has. */
    private record Built(RelNode node, List<Integer> columns) {
        RexNode read(RexNode value) {
            return Rexes.substitute(
                    value, at -> RexInputRef.of(columns.indexOf(at), node.getRowType()));
        }
    }

    JoinGraph(RelNode root) {
        this.root = root;
        builder = root.getCluster().getRexBuilder();
        Part whole = add(root);
        written = whole.tree();
        outputs = whole.columns();
    }

    /** Whether the node is a join that may be moved, or passes on the rows of one. */
    static boolean opens(RelNode node) {
        if (node instanceof LogicalProject project) {
            return project.getProjects().stream().allMatch(JoinGraph::movable)
                    && opens(project.getInput())
                    && !buildsOnComputed(project);
        }
        if (node instanceof LogicalFilter filter) {
            return movable(filter.getCondition()) && opens(filter.getInput());
        }
        return node instanceof LogicalJoin join
                && join.getJoinType() == JoinRelType.INNER
                && join.getVariablesSet().isEmpty()
                && !JoinHints.hasStrategy(join)
                && RexUtil.isDeterministic(join.getCondition())
                && !looksUp(join.getRight());
    }

    ImmutableBitSet inputsOf(RexNode value) {
        return ImmutableBitSet.of(
                RelOptUtil.InputFinder.bits(value).asList().stream().map(owners::get).toList());
    }

    /** A column's position in its own input. */
    int position(int column) {
        return column - owners.indexOf(owners.get(column));
    }

    /** The graph's rows, from joins in this order. */
    RelNode plan(JoinTree order, JoinKeys keys) {
        Built all = build(order, keys);
        List<RexNode> columns =
                root.getRowType().getFieldList().stream()
                        .map(
                                field ->
                                        Plans.declared(
                                                builder,
                                                all.read(outputs.get(field.getIndex())),
                                                field.getType()))
                        .toList();
        return LogicalProject.create(all.node(), List.of(), columns, root.getRowType(), Set.of());
    }

    /** The conditions that can first be tested on this tree's rows. */
    List<RexNode> conditionsAt(JoinTree tree) {
        return conditions.stream()
                .filter(
                        condition -> {
                            ImmutableBitSet read = inputsOf(condition);
                            return tree.completes(read.isEmpty() ? ImmutableBitSet.of(0) : read);
                        })
                .toList();
    }

    private Built build(JoinTree tree, JoinKeys keys) {
        if (!(tree instanceof JoinTree.Pair pair)) {
            int input = tree.inputs().nth(0);
            Built own =
                    new Built(
                            inputs.get(input),
                            IntStream.range(0, owners.size())
                                    .filter(at -> owners.get(at) == input)
                                    .boxed()
                                    .toList());
            return new Built(
                    Plans.filter(own.node(), conditionsAt(tree).stream().map(own::read).toList()),
                    own.columns());
        }
        Built left = build(pair.left(), keys);
        Built right = build(pair.right(), keys);
        Built product =
                new Built(
                        Plans.join(left.node(), JoinRelType.INNER, right.node(), List.of()),
                        Plans.concat(left.columns(), right.columns()));
        List<RexNode> tests =
                Plans.concat(conditionsAt(tree), keys.implied(pair)).stream()
                        .map(product::read)
                        .toList();
        return new Built(
                Plans.join(left.node(), JoinRelType.INNER, right.node(), tests), product.columns());
    }

    private Part add(RelNode node) {
        if (!opens(node)) {
            List<RexNode> columns = RexUtil.shift(Plans.columns(node), owners.size());
            columns.forEach(column -> owners.add(inputs.size()));
            inputs.add(node);
            return new Part(new JoinTree.Input(inputs.size() - 1), columns);
        }
        Part first = add(node.getInput(0));
        if (node instanceof LogicalProject project) {
            return new Part(
                    first.tree(),
                    project.getProjects().stream()
                            .map(value -> Rexes.substitute(value, first.columns()::get))
                            .toList());
        }
        if (node instanceof LogicalFilter filter) {
            return tested(first, filter.getCondition());
        }
        Part second = add(node.getInput(1));
        return tested(
                new Part(
                        new JoinTree.Pair(first.tree(), second.tree()),
                        Plans.concat(first.columns(), second.columns())),
                ((LogicalJoin) node).getCondition());
    }

    private Part tested(Part part, RexNode condition) {
        conditions.addAll(
                RelOptUtil.conjunctions(Rexes.substitute(condition, part.columns()::get)));
        return part;
    }

    /** Merging such projections could double an expression's size with each one. */
    private static boolean buildsOnComputed(LogicalProject project) {
        return project.getProjects().stream()
                .filter(value -> !(value instanceof RexInputRef))
                .flatMap(value -> RelOptUtil.InputFinder.bits(value).asList().stream())
                .anyMatch(column -> isComputed(project.getInput(), column));
    }

    private static boolean isComputed(RelNode node, int column) {
        if (node instanceof LogicalProject project) {
            return !(project.getProjects().get(column) instanceof RexInputRef copy)
                    || isComputed(project.getInput(), copy.getIndex());
        }
        if (node instanceof LogicalJoin join && column >= Plans.width(join.getLeft())) {
            return isComputed(join.getRight(), column - Plans.width(join.getLeft()));
        }
        return (node instanceof LogicalJoin || node instanceof LogicalFilter)
                && isComputed(node.getInput(0), column);
    }

    private static boolean movable(RexNode value) {
        return RexUtil.isDeterministic(value) && !RexOver.containsOver(value);
    }

    private static boolean looksUp(RelNode node) {
        return node instanceof Snapshot
                || (node.getInputs().size() == 1 && looksUp(node.getInput(0)));
    }
}
