package dev.mullion.sql.stream;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Exchange;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalGroupAggregate;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalMiniBatchAssigner;
import org.apache.flink.table.planner.plan.trait.MiniBatchInterval;
import org.apache.flink.table.planner.plan.trait.MiniBatchIntervalTrait;
import org.apache.flink.table.planner.plan.trait.MiniBatchMode;
import org.apache.flink.table.planner.utils.ShortcutUtils;

/**
 * A GROUP BY that collects its input for a moment, and then reads, writes and emits each group
 * once. Flink's own switch for that would also slow the watermarks of the whole plan. Flink asks
 * for the start of this class's name.
 */
public final class StreamPhysicalBundledAggregate extends StreamPhysicalGroupAggregate {
    public static final ConfigOption<Boolean> ENABLED =
            ConfigOptions.key("mullion.stream.bundle-groups")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription(
                            "Whether a streaming GROUP BY takes its rows in bundles, and not one by one.");

    private static final long LATENCY_MILLIS = 100;
    private static final long MAX_ROWS = 50_000;

    private StreamPhysicalBundledAggregate(StreamPhysicalGroupAggregate node, RelNode input) {
        super(
                node.getCluster(),
                node.getTraitSet(),
                input,
                node.getRowType(),
                node.grouping(),
                node.aggCalls(),
                node.partialFinalType(),
                node.hints());
    }

    /** The same rows, in bundles if the session allows it. */
    static RelNode of(StreamPhysicalGroupAggregate node) {
        TableConfig config = ShortcutUtils.unwrapTableConfig(node);
        if (!config.get(ENABLED)
                || config.get(ExecutionConfigOptions.TABLE_EXEC_MINIBATCH_ENABLED)) {
            return node;
        }
        RelNode input = node.getInput();
        // Flink must find an exchange right beneath its consumer.
        return new StreamPhysicalBundledAggregate(
                node,
                input instanceof Exchange
                        ? input.copy(input.getTraitSet(), List.of(paced(input.getInput(0))))
                        : paced(input));
    }

    /** Puts the clock in place of the watermarks, of which nothing after a GROUP BY has any use. */
    private static RelNode paced(RelNode rows) {
        MiniBatchInterval interval = new MiniBatchInterval(LATENCY_MILLIS, MiniBatchMode.ProcTime);
        return new StreamPhysicalMiniBatchAssigner(
                rows.getCluster(),
                rows.getTraitSet().replace(new MiniBatchIntervalTrait(interval)),
                rows);
    }

    @Override
    public ExecNode<?> translateToExecNode() {
        TableConfig config = ShortcutUtils.unwrapTableConfig(this);
        return TemporarySettings.with(
                config,
                ExecutionConfigOptions.TABLE_EXEC_MINIBATCH_ENABLED,
                true,
                () ->
                        TemporarySettings.with(
                                config,
                                ExecutionConfigOptions.TABLE_EXEC_MINIBATCH_SIZE,
                                MAX_ROWS,
                                super::translateToExecNode));
    }
}
