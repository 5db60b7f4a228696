package dev.mullion.sql.rel;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Shorthand for building and searching logical plans. */
public final class Plans {
    private Plans() {}

    public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }

    public static int width(RelNode node) {
        return node.getRowType().getFieldCount();
    }

    public static List<RexNode> columns(RelNode node) {
        return node.getCluster().getRexBuilder().identityProjects(node.getRowType());
    }

    public static List<RexNode> lastColumns(RelNode node, int count) {
        return columns(node).subList(width(node) - count, width(node));
    }

    /** A column that is passed on keeps its name. */
    public static RelNode project(RelNode input, List<RexNode> columns) {
        List<@Nullable String> names = new ArrayList<>();
        columns.forEach(
                column ->
                        names.add(
                                column instanceof RexInputRef reference
                                        ? input.getRowType()
                                                .getFieldNames()
                                                .get(reference.getIndex())
                                        : null));
        return LogicalProject.create(input, List.of(), columns, names, Set.of());
    }

    public static RelNode filter(RelNode input, List<RexNode> conditions) {
        return conditions.isEmpty()
                ? input
                : LogicalFilter.create(
                        input,
                        RexUtil.composeConjunction(input.getCluster().getRexBuilder(), conditions));
    }

    public static RelNode join(
            RelNode left, JoinRelType type, RelNode right, List<RexNode> conditions) {
        return LogicalJoin.create(
                left,
                right,
                List.of(),
                RexUtil.composeConjunction(left.getCluster().getRexBuilder(), conditions),
                Set.of(),
                type);
    }

    /**
     * The join conditions that the left's keys equal the right's last columns, NULL matching NULL.
     */
    public static List<RexNode> sameKeys(RelNode left, List<RexNode> keys, RelNode right) {
        List<RexNode> rightKeys = RexUtil.shift(lastColumns(right, keys.size()), width(left));
        return IntStream.range(0, keys.size())
                .mapToObj(
                        i ->
                                left.getCluster()
                                        .getRexBuilder()
                                        .makeCall(
                                                SqlStdOperatorTable.IS_NOT_DISTINCT_FROM,
                                                keys.get(i),
                                                rightKeys.get(i)))
                .toList();
    }

    public static AggregateCall aggregateCall(
            SqlAggFunction function, RelNode input, int groupCount, List<Integer> arguments) {
        return AggregateCall.create(
                function,
                false,
                false,
                false,
                List.of(),
                arguments,
                -1,
                null,
                RelCollations.EMPTY,
                groupCount,
                input,
                null,
                null);
    }

    /** The item's place in the list, to which it is added if need be. */
    public static <T> int indexIn(List<T> list, T item) {
        if (!list.contains(item)) {
            list.add(item);
        }
        return list.indexOf(item);
    }

    /** The sort's rows, ordered by keys among these expressions over its input. */
    public static RelNode sortedBy(Sort sort, List<RexNode> columns, List<RelFieldCollation> keys) {
        return project(
                LogicalSort.create(
                        project(sort.getInput(), columns),
                        RelCollations.of(keys),
                        sort.offset,
                        sort.fetch),
                columns(sort));
    }

    public static RexNode rowNumber(RelNode input, List<RexNode> partition, List<RexNode> order) {
        return RelFactories.LOGICAL_BUILDER
                .create(input.getCluster(), null)
                .push(input)
                .aggregateCall(SqlStdOperatorTable.ROW_NUMBER)
                .over()
                .partitionBy(partition)
                .orderBy(order)
                .rowsTo(RexWindowBounds.CURRENT_ROW)
                .toRex();
    }

    /** As many of the columns as the node has, as nullable as its own. */
    public static List<RexNode> typedLike(RelNode node, List<RexNode> columns) {
        return node.getRowType().getFieldList().stream()
                .map(
                        field ->
                                declared(
                                        node.getCluster().getRexBuilder(),
                                        columns.get(field.getIndex()),
                                        field.getType()))
                .toList();
    }

    /** Changes only whether the value is declared nullable. */
    public static RexNode declared(RexBuilder builder, RexNode value, RelDataType type) {
        return value.getType().equals(type) ? value : builder.makeAbstractCast(type, value, false);
    }

    /** Replaces each outermost call for which the function gives a replacement. */
    public static RexShuttle replacing(Function<RexCall, Optional<RexNode>> replacement) {
        return new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                return replacement.apply(call).orElseGet(() -> super.visitCall(call));
            }
        };
    }

    /** Whether a call that the search applies its shuttle to has such an operator. */
    public static boolean finds(Consumer<RexShuttle> search, Predicate<SqlOperator> wanted) {
        List<RexCall> found = new ArrayList<>();
        search.accept(
                replacing(
                        call ->
                                wanted.test(call.getOperator()) && found.add(call)
                                        ? Optional.of(call)
                                        : Optional.empty()));
        return !found.isEmpty();
    }
}
