package dev.mullion.sql.subquery;

import dev.mullion.columnar.UserError;
import dev.mullion.sql.function.Calls;
import dev.mullion.sql.function.Casts;
import dev.mullion.sql.function.Family;
import dev.mullion.sql.function.ObjectRules;
import dev.mullion.sql.rel.Plans;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Evaluates a correlated subquery for all outer rows at once, after Neumann and Kemper, "Unnesting
 * Arbitrary Queries" (2015). The distinct values of the parameters, the domain, are joined in at
 * the leaves and carried upwards as extra last columns, by which every operator groups.
 */
final class Dependence {
    private final Calls calls;
    private final Subquery subquery;
    private RelNode outer;
    private final List<RexNode> keys;

    Dependence(Calls calls, Subquery subquery, RelNode outer, List<RexNode> arguments) {
        this.calls = calls;
        this.subquery = subquery;
        this.outer = outer;
        this.keys =
                arguments.stream()
                        .map(
                                argument ->
                                        Family.of(argument) == Family.NULL
                                                ? new Casts(calls).toNumber(argument)
                                                : ObjectRules.encoded(calls, argument))
                        .toList();
    }

    /** The parameters' values in an outer row. */
    List<RexNode> keys() {
        return keys;
    }

    /** The outer rows to join the result to. Once the domain has read them, they are repeatable. */
    RelNode outer() {
        return outer;
    }

    boolean reads(RelNode node) {
        return Plans.finds(node::accept, this::isParameter)
                || node.getInputs().stream().anyMatch(this::reads);
    }

    boolean reads(RexNode expression) {
        return Plans.finds(expression::accept, this::isParameter);
    }

    /** Puts these values in the place of the parameters. */
    RexShuttle binding(List<RexNode> values) {
        return Plans.replacing(
                call ->
                        isParameter(call.getOperator())
                                ? Optional.of(valueOf(call, values))
                                : Optional.empty());
    }

    private RexNode valueOf(RexCall parameter, List<RexNode> values) {
        RexNode key = values.get(((Subquery.Parameter) parameter.getOperator()).index);
        RelDataType type = parameter.getType();
        return Plans.declared(calls.builder, ObjectRules.decoded(calls, key, type), type);
    }

    /** The node's rows for every key, with the key appended. Keys of no outer row may occur too. */
    RelNode evaluate(RelNode node) {
        if (!reads(node)) {
            return keys.isEmpty() ? node : Plans.join(node, JoinRelType.INNER, domain(), List.of());
        }
        if (node instanceof Filter filter) {
            RelNode input = keyedByEqualities(filter).orElseGet(() -> evaluate(filter.getInput()));
            return Plans.filter(
                    input, List.of(filter.getCondition().accept(binding(keysOf(input)))));
        }
        if (node instanceof Project project) {
            RelNode input = evaluate(project.getInput());
            return Plans.project(
                    input,
                    Plans.concat(
                            new WithinKey(calls, keysOf(input))
                                    .windows(binding(keysOf(input)).apply(project.getProjects())),
                            keysOf(input)));
        }
        if (node instanceof Aggregate aggregate) {
            return aggregate(aggregate);
        }
        if (node instanceof Sort sort) {
            RelNode input = evaluate(sort.getInput());
            return new WithinKey(calls, keysOf(input)).limit(input, sort);
        }
        if (node instanceof Join join) {
            return join(join);
        }
        if (node instanceof Correlate view && view.getRight() instanceof TableFunctionScan) {
            RelNode input = evaluate(view.getLeft());
            RelNode rows = LateralViews.moved(view, input);
            return Plans.project(
                    rows,
                    Plans.concat(
                            Plans.concat(
                                    Plans.columns(view.getLeft()),
                                    Plans.lastColumns(rows, Plans.width(view.getRight()))),
                            keysOf(input)));
        }
        if (node instanceof SetOp) {
            return node.copy(
                    node.getTraitSet(), node.getInputs().stream().map(this::evaluate).toList());
        }
        throw new UserError(
                "UNNEST is not supported in a correlated subquery. Use LATERAL VIEW explode(), or join to it in the outer query.");
    }

    private RelNode domain() {
        outer = outer.accept(new TieBreaker());
        RelNode values = Plans.project(outer, keys.stream().map(this::nullable).toList());
        return LogicalAggregate.create(
                values, List.of(), ImmutableBitSet.range(keys.size()), null, List.of());
    }

    /** Where the filter equates every parameter with an inner value, those values serve as keys. */
    private Optional<RelNode> keyedByEqualities(Filter filter) {
        Map<Integer, RexNode> equal = new TreeMap<>();
        for (RexNode condition : RelOptUtil.conjunctions(filter.getCondition())) {
            for (int side = 0; side < 2 && condition.isA(SqlKind.EQUALS); side++) {
                RexNode inner = ((RexCall) condition).getOperands().get(1 - side);
                if (((RexCall) condition).getOperands().get(side) instanceof RexCall call
                        && isParameter(call.getOperator())
                        && !reads(inner)
                        && calls.types.same(inner.getType(), call.getType())) {
                    equal.put(((Subquery.Parameter) call.getOperator()).index, nullable(inner));
                }
            }
        }
        RelNode input = filter.getInput();
        return equal.size() < keys.size() || reads(input)
                ? Optional.empty()
                : Optional.of(
                        Plans.project(
                                input,
                                Plans.concat(Plans.columns(input), List.copyOf(equal.values()))));
    }

    private RelNode aggregate(Aggregate aggregate) {
        RelNode keyed = grouped(aggregate);
        if (aggregate.getGroupCount() > 0) {
            return keyed;
        }
        RelNode domain = domain();
        RelNode all =
                Plans.join(
                        domain,
                        JoinRelType.LEFT,
                        keyed,
                        Plans.sameKeys(domain, Plans.columns(domain), keyed));
        return as(aggregate, all, totals(aggregate, all), Plans.columns(domain));
    }

    /** The aggregate's rows for each key that has input, with the key appended. */
    RelNode grouped(Aggregate aggregate) {
        RelNode input = evaluate(aggregate.getInput());
        ImmutableBitSet key =
                ImmutableBitSet.range(Plans.width(input) - keys.size(), Plans.width(input));
        int groups = aggregate.getGroupCount();
        RelNode grouped =
                LogicalAggregate.create(
                        input,
                        List.of(),
                        aggregate.getGroupSet().union(key),
                        aggregate.getGroupSets().stream().map(key::union).toList(),
                        aggregate.getAggCallList().stream()
                                .map(
                                        call ->
                                                call.adaptTo(
                                                        input,
                                                        call.getArgList(),
                                                        call.filterArg,
                                                        groups,
                                                        groups + keys.size()))
                                .toList());
        List<RexNode> columns = Plans.columns(grouped);
        List<RexNode> results =
                Plans.concat(
                        columns.subList(0, groups),
                        columns.subList(groups + keys.size(), columns.size()));
        return as(aggregate, grouped, results, columns.subList(groups, groups + keys.size()));
    }

    /**
     * The aggregate's results, read from a left join to {@link #grouped}. Without GROUP BY, a key
     * with no rows still has them: 0 for a count, and else NULL.
     */
    List<RexNode> totals(Aggregate aggregate, RelNode joined) {
        List<RexNode> columns = Plans.lastColumns(joined, Plans.width(aggregate) + keys.size());
        return aggregate.getRowType().getFieldList().stream()
                .map(field -> total(columns.get(field.getIndex()), field.getType()))
                .toList();
    }

    private RexNode total(RexNode column, RelDataType type) {
        return type.isNullable()
                ? column
                : Plans.declared(
                        calls.builder,
                        calls.choose(
                                calls.flink(SqlStdOperatorTable.IS_NULL, column),
                                calls.builder.makeZeroLiteral(type),
                                column),
                        type);
    }

    private RelNode join(Join join) {
        JoinRelType type = join.getJoinType();
        // A side needs keys if it reads them, or if its unmatched rows are kept.
        boolean rightKeyed = reads(join.getRight()) || type.generatesNullsOnLeft();
        boolean leftKeyed =
                reads(join.getLeft())
                        || !rightKeyed
                        || (type != JoinRelType.INNER && type != JoinRelType.RIGHT);
        RelNode left = leftKeyed ? evaluate(join.getLeft()) : join.getLeft();
        RelNode right = rightKeyed ? evaluate(join.getRight()) : join.getRight();
        int leftWidth = Plans.width(join.getLeft());
        List<RexNode> values = leftKeyed ? keysOf(left) : RexUtil.shift(keysOf(right), leftWidth);
        RexNode condition =
                RexUtil.shift(join.getCondition(), leftWidth, Plans.width(left) - leftWidth)
                        .accept(binding(values));
        RelNode joined =
                Plans.join(
                        left,
                        type,
                        right,
                        Plans.concat(
                                List.of(condition),
                                leftKeyed && rightKeyed
                                        ? Plans.sameKeys(left, values, right)
                                        : List.of()));
        if (!type.projectsRight()) {
            return joined;
        }
        List<RexNode> columns = Plans.columns(joined);
        List<RexNode> joinedKeys =
                IntStream.range(0, keys.size())
                        .mapToObj(
                                i ->
                                        leftKeyed && type != JoinRelType.RIGHT
                                                ? survivingKey(
                                                        type,
                                                        columns.get(leftWidth + i),
                                                        keysOf(joined).get(i))
                                                : keysOf(joined).get(i))
                        .toList();
        return as(
                join,
                joined,
                Plans.concat(
                        columns.subList(0, leftWidth),
                        columns.subList(
                                Plans.width(left),
                                Plans.width(left) + Plans.width(join.getRight()))),
                joinedKeys);
    }

    private RexNode survivingKey(JoinRelType type, RexNode left, RexNode right) {
        return type == JoinRelType.FULL
                ? calls.choose(calls.flink(SqlStdOperatorTable.IS_NULL, left), right, left)
                : left;
    }

    /** Projects the columns, with the original node's types, and then the key. */
    private RelNode as(RelNode original, RelNode input, List<RexNode> columns, List<RexNode> key) {
        return Plans.project(input, Plans.concat(Plans.typedLike(original, columns), key));
    }

    private List<RexNode> keysOf(RelNode evaluated) {
        return Plans.lastColumns(evaluated, keys.size());
    }

    private RexNode nullable(RexNode value) {
        return Plans.declared(calls.builder, value, calls.types.nullable(value.getType(), true));
    }

    private boolean isParameter(SqlOperator operator) {
        return operator instanceof Subquery.Parameter parameter
                && parameter.subquery.equals(subquery);
    }
}
