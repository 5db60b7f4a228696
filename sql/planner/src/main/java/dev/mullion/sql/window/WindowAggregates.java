package dev.mullion.sql.window;

import dev.mullion.runtime.block.BlockOptions;
import dev.mullion.sql.aggregate.WindowBridge;
import dev.mullion.sql.function.ObjectRules;
import dev.mullion.sql.rel.Plans;
import dev.mullion.sql.rel.Rules;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/**
 * Expands the dialect's aggregates in OVER expressions. The size of a bitmap or sketch becomes one
 * call, so that no set is made for each row.
 */
public final class WindowAggregates extends RexShuttle {
    public static final ConfigOption<Boolean> COUNT_SETS =
            BlockOptions.enabled(
                    "mullion.window.count-sets",
                    "Count the bitmap or sketch of a window without making it.");

    private final boolean countsSets;
    private final RexBuilder rex;
    private final WindowBridge dialect;

    private WindowAggregates(RelOptCluster cluster) {
        countsSets = ShortcutUtils.unwrapContext(cluster).getTableConfig().get(COUNT_SETS);
        rex = cluster.getRexBuilder();
        dialect = new WindowBridge(cluster);
    }

    public static RelNode expand(RelNode plan) {
        RelNode node = plan instanceof Project project ? withSetsPulledUp(project) : plan;
        node = Rules.withInputs(node, WindowAggregates::expand);
        return node instanceof Project project && project.containsOver()
                ? project.accept(new WindowAggregates(plan.getCluster()))
                : node;
    }

    /**
     * Merges a projection with the one below, if that has a window whose set may be only counted.
     */
    private static Project withSetsPulledUp(Project project) {
        if (project.containsOver()
                || !(project.getInput() instanceof Project input)
                || input.getProjects().stream()
                        .noneMatch(column -> column instanceof RexOver && holdsSet(column))
                || !input.getProjects().stream().allMatch(RexUtil::isDeterministic)) {
            return project;
        }
        return project.copy(
                project.getTraitSet(),
                input.getInput(),
                RelOptUtil.pushPastProject(project.getProjects(), input),
                project.getRowType());
    }

    @Override
    public RexNode visitCall(RexCall call) {
        if (countsSets
                && call.getOperands().size() == 1
                && call.getOperands().get(0) instanceof RexOver over) {
            Optional<SqlAggFunction> fused =
                    WindowBridge.fused(call.getOperator(), over.getAggOperator());
            if (fused.isPresent()) {
                return expanded(fused.get(), over, call.getType());
            }
        }
        return super.visitCall(call);
    }

    @Override
    public RexNode visitOver(RexOver over) {
        SqlAggFunction function = over.getAggOperator();
        if (function.getName().equals("COUNT")
                && isDistinct(over)
                && over.getOperands().stream().anyMatch(WindowAggregates::holdsSet)) {
            function = dialect.aggregate("count");
        }
        return WindowBridge.isDialectAggregate(function)
                ? expanded(function, over, over.getType())
                : over;
    }

    private RexNode expanded(SqlAggFunction function, RexOver over, RelDataType type) {
        RexNode value =
                WindowBridge.expand(
                        function,
                        over.getOperands(),
                        isDistinct(over),
                        (part, arguments, distinct) ->
                                over(part, arguments, distinct, over.getWindow()));
        return Plans.declared(rex, value, type);
    }

    private RexNode over(
            SqlAggFunction function, List<RexNode> arguments, boolean distinct, RexWindow window) {
        RelDataType type =
                function.inferReturnType(
                        new Aggregate.AggCallBinding(
                                rex.getTypeFactory(),
                                function,
                                List.of(),
                                RexUtil.types(arguments),
                                0,
                                false));
        List<RexNode> partition =
                window.partitionKeys.stream()
                        .map(
                                key ->
                                        key instanceof RexCall marker
                                                        && marker.getOperator()
                                                                instanceof CallDetails details
                                                ? rex.makeCall(
                                                        key.getType(),
                                                        details.withDistinct(distinct),
                                                        marker.getOperands())
                                                : key)
                        .toList();
        return rex.makeOver(
                type,
                function,
                arguments,
                partition,
                window.orderKeys,
                window.getLowerBound(),
                window.getUpperBound(),
                window.isRows(),
                true,
                false,
                false,
                false);
    }

    private static boolean isDistinct(RexOver over) {
        return over.getWindow().partitionKeys.stream()
                .anyMatch(
                        key ->
                                key instanceof RexCall marker
                                        && marker.getOperator() instanceof CallDetails details
                                        && details.flags.distinct());
    }

    private static boolean holdsSet(RexNode value) {
        return ObjectRules.isBitmap(value.getType()) || ObjectRules.isHll(value.getType());
    }
}
