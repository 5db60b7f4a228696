package dev.mullion.sql.window;

import dev.mullion.columnar.exchange.TopRows;
import dev.mullion.sql.block.Renumbering;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** What a filter directly above a window lets the window skip. */
final class FilterRules {
    private FilterRules() {}

    /**
     * Moves conditions on the partition keys below the window, where they drop whole partitions.
     * Not for floating-point keys: 0 and -0 share a partition, yet a condition can tell them apart.
     */
    static void pushPartitionFilter(RelOptRuleCall match) {
        Filter filter = match.rel(0);
        LogicalWindowNode window = match.rel(1);
        List<RexNode> below = new ArrayList<>();
        List<RexNode> above = new ArrayList<>();
        for (RexNode condition : RelOptUtil.conjunctions(filter.getCondition())) {
            boolean onKeys =
                    RexUtil.isDeterministic(condition)
                            && RelOptUtil.InputFinder.bits(condition).asList().stream()
                                    .allMatch(column -> isExactKey(window, column));
            (onKeys ? below : above).add(condition);
        }
        if (below.isEmpty()) {
            return;
        }
        RexShuttle toInput = new Renumbering(window.spec.passed()::get);
        LogicalWindowNode filtered =
                LogicalWindowNode.over(
                        match.builder()
                                .push(window.getInput())
                                .filter(toInput.apply(below))
                                .build(),
                        window.spec);
        match.transformTo(match.builder().push(filtered).filter(above).build());
    }

    private static boolean isExactKey(LogicalWindowNode window, int column) {
        return column < window.spec.passed().size()
                && window.spec.partition().contains(window.spec.passed().get(column))
                && !SqlTypeUtil.isApproximateNumeric(
                        window.getRowType().getFieldList().get(column).getType());
    }

    /**
     * Lets the window prune its input if the filter bounds a rank, as in {@code rn <= 3}. Valid
     * only if no call of the window looks at later rows. The filter stays, as the pruning is not
     * exact.
     */
    static void limitRows(RelOptRuleCall match, int maxRows) {
        Filter filter = match.rel(0);
        LogicalWindowNode window = match.rel(1);
        WindowSpec spec = window.spec;
        if (spec.limit() != null
                || spec.order().isEmpty()
                || !spec.calls().stream().allMatch(Call::isPlainRank)) {
            return;
        }
        RexNode condition =
                RexUtil.expandSearch(
                        filter.getCluster().getRexBuilder(), null, filter.getCondition());
        RelOptUtil.conjunctions(condition).stream()
                .flatMap(conjunct -> limitOf(conjunct, spec).stream())
                .filter(limit -> limit.rows() <= maxRows)
                .findFirst()
                .map(
                        limit ->
                                new WindowSpec(
                                        spec.partition(),
                                        spec.order(),
                                        spec.calls(),
                                        spec.passed(),
                                        limit))
                .map(limited -> LogicalWindowNode.over(window.getInput(), limited))
                .ifPresent(
                        limited ->
                                match.transformTo(
                                        filter.copy(
                                                filter.getTraitSet(),
                                                limited,
                                                filter.getCondition())));
    }

    private static Optional<TopRows.Limit> limitOf(RexNode condition, WindowSpec spec) {
        if (!(condition instanceof RexCall comparison)
                || !condition.isA(SqlKind.BINARY_COMPARISON)) {
            return Optional.empty();
        }
        boolean swapped = comparison.getOperands().get(0) instanceof RexLiteral;
        SqlKind kind = swapped ? comparison.getKind().reverse() : comparison.getKind();
        if (!(comparison.getOperands().get(swapped ? 1 : 0) instanceof RexInputRef rank)
                || !(comparison.getOperands().get(swapped ? 0 : 1) instanceof RexLiteral literal)
                || !(literal.getValue() instanceof BigDecimal bound)
                || rank.getIndex() < spec.passed().size()
                || (kind != SqlKind.LESS_THAN
                        && kind != SqlKind.LESS_THAN_OR_EQUAL
                        && kind != SqlKind.EQUALS)) {
            return Optional.empty();
        }
        double rows =
                kind == SqlKind.LESS_THAN
                        ? Math.ceil(bound.doubleValue()) - 1
                        : bound.doubleValue();
        boolean dense =
                spec.calls().get(rank.getIndex() - spec.passed().size()).function()
                        == WindowFunction.DENSE_RANK;
        return rows >= 1 && rows <= Integer.MAX_VALUE
                ? Optional.of(new TopRows.Limit((int) rows, dense))
                : Optional.empty();
    }
}
