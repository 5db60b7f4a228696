package dev.mullion.sql.subquery;

import static java.util.Objects.requireNonNull;

import dev.mullion.columnar.aggregate.AggregateKind;
import dev.mullion.sql.aggregate.OwnAggregate;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.rel.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSimplify;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/** Rewrites the {@link Subquery} calls of one projection, filter or join as joins. */
public final class Unnesting {
    private final Calls calls;
    private final Map<RexNode, RexNode> attached = new HashMap<>();
    private RelNode rows;

    Unnesting(Calls calls, RelNode rows) {
        this.calls = calls;
        this.rows = rows;
    }

    public static RelNode apply(Calls calls, RelNode node) {
        if (node instanceof Join join) {
            return LateralViews.plan(calls, join)
                    .orElseGet(() -> new JoinUnnesting(calls, join).plan());
        }
        if (!hasSubquery(node::accept)) {
            return node;
        }
        Unnesting unnesting = new Unnesting(calls, node.getInput(0));
        if (node instanceof Filter filter) {
            return unnesting.filter(filter.getCondition());
        }
        List<RexNode> columns =
                ((Project) node).getProjects().stream().map(unnesting::attach).toList();
        return LogicalProject.create(
                unnesting.rows, List.of(), columns, node.getRowType(), Set.of());
    }

    /** The rows with every value attached so far. */
    RelNode rows() {
        return rows;
    }

    private RelNode filter(RexNode condition) {
        List<RexNode> columns = Plans.columns(rows);
        RexNode simple =
                new RexSimplify(calls.builder, RelOptPredicateList.EMPTY, RexUtil.EXECUTOR)
                        .simplifyUnknownAsFalse(condition);
        Map<Boolean, List<RexNode>> parts =
                RelOptUtil.conjunctions(simple).stream()
                        .collect(Collectors.partitioningBy(part -> hasSubquery(part::accept)));
        rows = Plans.filter(rows, requireNonNull(parts.get(false)));
        for (RexNode part : requireNonNull(parts.get(true))) {
            boolean negated = part.isA(SqlKind.NOT);
            if ((negated ? ((RexCall) part).getOperands().get(0) : part) instanceof RexCall call
                    && call.getOperator() instanceof Subquery.Call exists
                    && exists.use == Subquery.Use.EXISTS
                    && !call.getOperands().isEmpty()) {
                semiJoin(
                        exists,
                        call.getOperands().stream().map(this::attach).toList(),
                        negated ? JoinRelType.ANTI : JoinRelType.SEMI);
            } else {
                RexNode attachedPart = attach(part);
                rows = Plans.filter(rows, List.of(attachedPart));
            }
        }
        return Plans.project(rows, columns);
    }

    /** If only the subquery's top filters read the outer row, they become the join's condition. */
    private void semiJoin(Subquery.Call exists, List<RexNode> arguments, JoinRelType type) {
        Dependence dependence = new Dependence(calls, exists.subquery, rows, arguments);
        RelNode probed = exists.rows;
        List<RexNode> conditions = new ArrayList<>();
        while (dependence.reads(probed)) {
            if (probed instanceof Filter filter) {
                conditions.add(filter.getCondition());
            } else if (probed instanceof Project project && !project.containsOver()) {
                conditions = new ArrayList<>(RelOptUtil.pushPastProject(conditions, project));
            } else {
                RelNode matches = dependence.evaluate(exists.rows);
                rows =
                        Plans.join(
                                dependence.outer(),
                                type,
                                matches,
                                Plans.sameKeys(rows, dependence.keys(), matches));
                return;
            }
            probed = probed.getInput(0);
        }
        // An anti join cannot push the conditions on its right side down by itself.
        Map<Boolean, List<RexNode>> parts =
                conditions.stream()
                        .flatMap(condition -> RelOptUtil.conjunctions(condition).stream())
                        .collect(Collectors.partitioningBy(dependence::reads));
        rows =
                Plans.join(
                        rows,
                        type,
                        Plans.filter(probed, requireNonNull(parts.get(false))),
                        dependence
                                .binding(dependence.keys())
                                .apply(
                                        RexUtil.shift(
                                                requireNonNull(parts.get(true)),
                                                Plans.width(rows))));
    }

    /** Joins the value of each subquery to the rows, and refers to that instead. */
    RexNode attach(RexNode expression) {
        return expression.accept(
                Plans.replacing(
                        call -> {
                            if (call.getOperator() instanceof Subquery.Call subquery
                                    && !attached.containsKey(call)) {
                                attached.put(
                                        call,
                                        Plans.declared(
                                                calls.builder,
                                                value(
                                                        subquery,
                                                        call.getOperands().stream()
                                                                .map(this::attach)
                                                                .toList()),
                                                call.getType()));
                            }
                            return Optional.ofNullable(attached.get(call));
                        }));
    }

    private RexNode value(Subquery.Call call, List<RexNode> arguments) {
        Dependence dependence = new Dependence(calls, call.subquery, rows, arguments);
        if (call.use == Subquery.Use.SCALAR && isTotal(call.rows)) {
            return totals(call.rows, dependence).get(0);
        }
        RelNode results = dependence.evaluate(call.rows);
        boolean single = call.use == Subquery.Use.SCALAR && hasAtMostOneRow(call.rows);
        RelNode perKey = single ? results : summary(results, arguments.size(), call.use);
        int first = Plans.width(rows);
        rows =
                Plans.join(
                        dependence.outer(),
                        JoinRelType.LEFT,
                        perKey,
                        Plans.sameKeys(rows, dependence.keys(), perKey));
        List<RexNode> columns = Plans.columns(rows);
        if (single) {
            return columns.get(first);
        }
        RexNode count = columns.get(first);
        if (call.use == Subquery.Use.EXISTS) {
            return calls.flink(
                    SqlStdOperatorTable.IS_TRUE,
                    calls.flink(SqlStdOperatorTable.GREATER_THAN, count, calls.integer(0)));
        }
        RexNode value = columns.get(first + 1);
        return calls.choose(
                calls.flink(SqlStdOperatorTable.GREATER_THAN, count, calls.integer(1)),
                calls.kernel("too_many_rows", value.getType(), count),
                value);
    }

    private static boolean isTotal(RelNode node) {
        return node instanceof Project project
                ? !project.containsOver() && isTotal(project.getInput())
                : node instanceof Aggregate && hasAtMostOneRow(node);
    }

    /** Joins an aggregate with no GROUP BY straight to the rows, which are then read only once. */
    private List<RexNode> totals(RelNode node, Dependence dependence) {
        if (node instanceof Project project) {
            List<RexNode> inputs = totals(project.getInput(), dependence);
            RexShuttle inlining =
                    new RexShuttle() {
                        @Override
                        public RexNode visitInputRef(RexInputRef column) {
                            return inputs.get(column.getIndex());
                        }
                    };
            return dependence
                    .binding(dependence.keys())
                    .apply(inlining.apply(project.getProjects()));
        }
        RelNode grouped = dependence.grouped((Aggregate) node);
        rows =
                Plans.join(
                        dependence.outer(),
                        JoinRelType.LEFT,
                        grouped,
                        Plans.sameKeys(rows, dependence.keys(), grouped));
        return dependence.totals((Aggregate) node, rows);
    }

    /** For each key: the number of rows, a value if one is wanted, and the key. */
    private RelNode summary(RelNode results, int keys, Subquery.Use use) {
        int width = Plans.width(results);
        List<AggregateCall> parts =
                new ArrayList<>(
                        List.of(
                                Plans.aggregateCall(
                                        SqlStdOperatorTable.COUNT, results, keys, List.of())));
        if (use == Subquery.Use.SCALAR) {
            parts.add(
                    OwnAggregate.call(
                            AggregateKind.MIN,
                            false,
                            List.of(0),
                            -1,
                            calls.types.nullable(Plans.columns(results).get(0).getType(), true)));
        }
        RelNode grouped =
                LogicalAggregate.create(
                        results,
                        List.of(),
                        ImmutableBitSet.range(width - keys, width),
                        null,
                        parts);
        return Plans.project(
                grouped,
                Plans.concat(
                        Plans.lastColumns(grouped, parts.size()),
                        Plans.columns(grouped).subList(0, keys)));
    }

    private static boolean hasAtMostOneRow(RelNode node) {
        if (node instanceof Aggregate aggregate) {
            return aggregate.getGroupCount() == 0 && aggregate.getGroupSets().size() == 1;
        }
        if (node instanceof Sort sort
                && sort.fetch != null
                && RexLiteral.intValue(sort.fetch) <= 1) {
            return true;
        }
        return (node instanceof Project || node instanceof Filter)
                && hasAtMostOneRow(node.getInput(0));
    }

    static boolean hasSubquery(Consumer<RexShuttle> search) {
        return Plans.finds(search, Subquery.Call.class::isInstance);
    }
}
