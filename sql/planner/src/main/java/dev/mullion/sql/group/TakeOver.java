package dev.mullion.sql.group;

import dev.mullion.connector.BlockTableSource;
import dev.mullion.connector.ScanDescription;
import dev.mullion.runtime.block.BlockOptions;
import dev.mullion.runtime.group.GroupOptions;
import dev.mullion.sql.block.BlockPaths;
import dev.mullion.sql.rel.Rules;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.planner.plan.nodes.calcite.Expand;
import org.apache.flink.table.planner.plan.nodes.logical.FlinkLogicalAggregate;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/** Replaces Flink's logical aggregations by {@link GroupNode}s. */
record TakeOver(int tables) {
    /** One worker groups this many rows in less time than more tasks take to start. */
    private static final long SMALL_ROWS = 1 << 16;

    private static final long SMALL_BYTES = 1 << 20;

    static RelNode of(RelNode plan) {
        return new TakeOver(tablesAtOnce(plan)).takeOver(plan, false);
    }

    /**
     * @param joined whether a join is above, for which rows had better stay in their buckets
     */
    private RelNode takeOver(RelNode plan, boolean joined) {
        RelNode node =
                Rules.withInputs(plan, input -> takeOver(input, joined || plan instanceof Join));
        if (!(node instanceof FlinkLogicalAggregate aggregate) || !GroupCalls.canRun(aggregate)) {
            return node;
        }
        ReadableConfig config = ShortcutUtils.unwrapTableConfig(node);
        boolean small =
                Stream.of(
                                        GroupOptions.SMALL_ON_ONE_WORKER,
                                        BlockOptions.HAND_OVER,
                                        BlockOptions.CALC)
                                .allMatch(config::get)
                        && !joined
                        && isSmall(aggregate.getInput());
        return new GroupNode(
                aggregate.getTraitSet(),
                aggregate.getInput(),
                aggregate.getGroupSet(),
                aggregate.getAggCallList(),
                small ? GroupNode.Route.SMALL : GroupNode.Route.SHUFFLED,
                tables);
    }

    /** Goes by counts that are known, not estimated. One bitmap can be as large as a table. */
    private static boolean isSmall(RelNode node) {
        if (node instanceof Calc calc) {
            return isSmall(calc.getInput());
        }
        if (node instanceof GroupNode group) {
            return group.route == GroupNode.Route.SMALL;
        }
        BlockTableSource source = BlockPaths.sourceOf(node);
        return node instanceof Values
                || (source != null
                        && source.describe().rows() <= SMALL_ROWS
                        && !(source.describe() instanceof ScanDescription.Stored stored
                                && stored.bytes() > SMALL_BYTES));
    }

    /** Groupings side by side run at the same time, and one above another does not. */
    private static int tablesAtOnce(RelNode node) {
        int below = node.getInputs().stream().mapToInt(TakeOver::tablesAtOnce).sum();
        boolean hasTable =
                node instanceof Aggregate aggregate
                        && (aggregate.getGroupCount() > 0 || aggregate.containsDistinctCall());
        return hasTable ? Math.max(below, branches(node.getInput(0))) : below;
    }

    /** Each branch of a union has a partial aggregation of its own. */
    private static int branches(RelNode node) {
        return node instanceof Union || node instanceof Calc || node instanceof Expand
                ? node.getInputs().stream().mapToInt(TakeOver::branches).sum()
                : 1;
    }
}
