package dev.mullion.sql.index;

import dev.mullion.sql.rel.Plans;
import dev.mullion.sql.rel.Rules;
import dev.mullion.sql.subquery.LateralViews;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.planner.plan.optimize.program.BatchOptimizeContext;
import org.apache.flink.table.planner.plan.optimize.program.FlinkChainedProgram;

/**
 * Lets each scan of a stored table read the cheapest index that gives the same answer. A {@link
 * Demand} goes down the plan to each scan, and the plan is built again on the way back up.
 */
public final class IndexRewrite {
    public static final ConfigOption<Boolean> ENABLED =
            ConfigOptions.key("mullion.rewrite.indexes")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription(
                            "Whether a query may read a rollup or materialized view in place of its table.");
    public static final ConfigOption<Boolean> PARTIAL_ROWS =
            ConfigOptions.key("mullion.rewrite.partial-rows")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription(
                            "Whether a scan leaves the merging of rows to an aggregate above it, where that gives the same answer.");

    /** Merging projections can double an expression's size with each one. */
    private static final int MAX_EXPRESSION_NODES = 2000;

    private final IdentityHashMap<RelNode, Long> stakes = new IdentityHashMap<>();

    private IndexRewrite() {}

    /** It comes first, while expressions still look as those of a view do. */
    public static void install(FlinkChainedProgram<BatchOptimizeContext> program) {
        program.addFirst("choose_indexes", (root, context) -> new IndexRewrite().whole(root));
    }

    Supply supply(RelNode node, Demand demand) {
        if (!hasChoice(node)) {
            return Supply.direct(node, demand);
        }
        if (node instanceof TableScan scan) {
            return new IndexChoice(StoredScan.of(scan).orElseThrow(), demand).supply();
        }
        if (RelOptUtil.getVariablesUsed(node).isEmpty() && !hasSubquery(node)) {
            if (node instanceof LogicalProject project) {
                return project(project, demand);
            }
            if (node instanceof LogicalFilter filter) {
                return filter(filter, demand);
            }
            if (node instanceof LogicalUnion union && union.all) {
                return UnionRewrite.supply(this, union, demand);
            }
            if (node instanceof LogicalJoin join) {
                return new JoinRewrite(this, join, demand).supply();
            }
            if (node instanceof Correlate view && LateralViews.isView(view)) {
                return LateralRewrite.supply(this, view, demand);
            }
            if (node instanceof LogicalAggregate aggregate
                    && AggregateRewrite.understands(aggregate)) {
                return AggregateRewrite.supply(this, aggregate, demand);
            }
        }
        return Supply.direct(Rules.withInputs(node, this::whole), demand);
    }

    /** Whether there is more than one way to read some table under this node. */
    boolean hasChoice(RelNode node) {
        return rowsAtStake(node) >= 0;
    }

    /** The rows of the largest such table, or -1. */
    long rowsAtStake(RelNode node) {
        Long known = stakes.get(node);
        if (known == null) {
            known =
                    node instanceof TableScan scan
                            ? StoredScan.of(scan)
                                    .filter(StoredScan::hasChoice)
                                    .map(table -> table.rows().snapshot().rowCount())
                                    .orElse(-1L)
                            : node.getInputs().stream()
                                    .mapToLong(this::rowsAtStake)
                                    .max()
                                    .orElse(-1);
            stakes.put(node, known);
        }
        return known;
    }

    /** A plan with the same rows and columns. */
    private RelNode whole(RelNode node) {
        Supply supply = supply(node, Demand.rows(Plans.columns(node)));
        RelDataType type = node.getRowType();
        if (supply.node().getRowType().equals(type) && RexUtil.isIdentity(supply.values(), type)) {
            return supply.node();
        }
        RexBuilder builder = node.getCluster().getRexBuilder();
        List<RexNode> columns =
                type.getFieldList().stream()
                        .map(
                                field ->
                                        Plans.declared(
                                                builder,
                                                supply.values().get(field.getIndex()),
                                                field.getType()))
                        .toList();
        return LogicalProject.create(supply.node(), List.of(), columns, type, Set.of());
    }

    private Supply project(Project project, Demand demand) {
        List<Integer> used = demand.columns().asList();
        List<RexNode> computed = used.stream().map(project.getProjects()::get).toList();
        if (computed.stream()
                .allMatch(
                        value -> RexUtil.isDeterministic(value) && !RexOver.containsOver(value))) {
            Demand below = demand.through(project.getProjects());
            if (Stream.concat(below.expressions().stream(), below.facts().stream())
                    .allMatch(value -> value.nodeCount() <= MAX_EXPRESSION_NODES)) {
                return supply(project.getInput(), below);
            }
        }
        // A window or a random number depends on every row, and must be computed once.
        List<Integer> read = RelOptUtil.InputFinder.bits(computed, null).asList();
        Supply rows =
                supply(
                        project.getInput(),
                        Demand.rows(
                                read.stream()
                                        .map(Plans.columns(project.getInput())::get)
                                        .toList()));
        Outputs inputs = new Outputs(rows.node());
        List<RexInputRef> moved = rows.values().stream().map(inputs::add).toList();
        Outputs outputs = new Outputs(inputs.build());
        List<RexNode> columns =
                Plans.columns(project).stream().collect(Collectors.toCollection(ArrayList::new));
        for (int column : used) {
            columns.set(
                    column,
                    outputs.add(
                            Rexes.substitute(
                                    project.getProjects().get(column),
                                    input -> moved.get(read.indexOf(input)))));
        }
        return Supply.direct(outputs.build(), demand.through(columns));
    }

    private Supply filter(Filter filter, Demand demand) {
        RexNode condition = filter.getCondition();
        boolean repeatable = RexUtil.isDeterministic(condition);
        Demand rows = repeatable ? demand : Demand.rows(demand.expressions());
        Supply below =
                supply(
                        filter.getInput(),
                        new Demand(
                                Plans.concat(List.of(condition), rows.values()),
                                repeatable
                                        ? Plans.concat(
                                                demand.facts(), RelOptUtil.conjunctions(condition))
                                        : List.of(),
                                rows.measures()));
        RelNode filtered =
                Plans.filter(below.node(), RelOptUtil.conjunctions(below.values().get(0)));
        List<RexNode> values = below.values().subList(1, below.values().size());
        return repeatable
                ? new Supply(filtered, values, below.partials())
                : Supply.ofExpressions(filtered, demand, values);
    }

    private static boolean hasSubquery(RelNode node) {
        List<RexSubQuery> found = new ArrayList<>();
        node.accept(
                new RexShuttle() {
                    @Override
                    public RexNode visitSubQuery(RexSubQuery subquery) {
                        found.add(subquery);
                        return subquery;
                    }
                });
        return !found.isEmpty();
    }
}
