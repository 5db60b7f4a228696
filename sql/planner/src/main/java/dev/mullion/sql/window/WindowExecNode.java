package dev.mullion.sql.window;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.exchange.Layout;
import dev.mullion.columnar.window.WindowPlan;
import dev.mullion.connector.BlockTableSource;
import dev.mullion.runtime.window.BlockBorders;
import dev.mullion.runtime.window.WindowDataflow;
import dev.mullion.runtime.window.WindowOptions;
import dev.mullion.runtime.window.WindowSteps;
import java.util.List;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecEdge;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeConfig;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeContext;
import org.apache.flink.table.planner.plan.nodes.exec.InputProperty;
import org.apache.flink.table.planner.plan.nodes.exec.batch.BatchExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.batch.BatchExecTableSourceScan;
import org.apache.flink.table.planner.plan.nodes.exec.common.CommonExecExchange;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Builds a window's operators. It counts as an exchange, which it contains, so that Flink does not
 * fuse it with a join above into one operator.
 */
@SuppressWarnings("deprecation") // Flink's own scans also get their environment from getExecEnv.
final class WindowExecNode extends CommonExecExchange implements BatchExecNode<RowData> {
    private final WindowSpec spec;
    private final WindowSteps steps;
    private final boolean mayShareBins;
    private @Nullable Transformation<Block> blocks;

    WindowExecNode(
            ReadableConfig config,
            WindowSpec spec,
            RowType outputType,
            WindowSteps steps,
            boolean mayShareBins,
            String description) {
        super(
                ExecNodeContext.newNodeId(),
                ExecNodeContext.newContext(WindowExecNode.class),
                ExecNodeContext.newPersistedConfig(WindowExecNode.class, config),
                List.of(
                        InputProperty.builder()
                                .damBehavior(InputProperty.DamBehavior.END_INPUT)
                                .build()),
                outputType,
                description);
        this.spec = spec;
        this.steps = steps;
        this.mayShareBins = mayShareBins;
    }

    @Override
    protected Transformation<RowData> translateToPlanInternal(
            PlannerBase planner, ExecNodeConfig config) {
        return BlockBorders.toRows(blocks(planner, config), (RowType) getOutputType());
    }

    private Transformation<Block> blocks(PlannerBase planner, ExecNodeConfig config) {
        if (blocks == null) {
            ExecEdge input = getInputEdges().get(0);
            List<Integer> used = spec.usedColumns();
            RowType inputType = (RowType) input.getOutputType();
            WindowPlan plan =
                    new PlanCompiler(
                                    used.stream().map(inputType::getTypeAt).toList(),
                                    planner,
                                    config)
                            .compile(spec.renumber(used::indexOf));
            int workers = workers(planner, config);
            Layout layout =
                    new Layout(
                            plan,
                            workers,
                            mayShareBins && workers > 1,
                            WindowOptions.sortBytes(config, workers));
            BlockTableSource source = blockSource(input, planner);
            if (layout.sharesBins()
                    && source != null
                    && !spec.partition().isEmpty()
                    && config.get(WindowOptions.PEEK_AT_KEYS)) {
                layout = layout.unlessEven(source.peek(spec.partition()));
            }
            blocks =
                    new WindowDataflow(
                                    layout, config.get(WindowOptions.BUFFER_SIZE).getBytes(), steps)
                            .over(
                                    inputBlocks(input, planner, config),
                                    used.stream().mapToInt(column -> column).toArray(),
                                    spec.limit());
        }
        return blocks;
    }

    private static @Nullable BlockTableSource blockSource(ExecEdge input, PlannerBase planner) {
        return (input.getSource() instanceof BatchExecTableSourceScan scan
                        && scan.getTableSourceSpec()
                                        .getScanTableSource(
                                                planner.getFlinkContext(), planner.getTypeFactory())
                                instanceof BlockTableSource source)
                ? source
                : null;
    }

    @SuppressWarnings("unchecked")
    private static Transformation<Block> inputBlocks(
            ExecEdge input, PlannerBase planner, ExecNodeConfig config) {
        if (config.get(WindowOptions.READ_BLOCKS)) {
            if (input.getSource() instanceof WindowExecNode window) {
                return window.blocks(planner, config);
            }
            BlockTableSource source = blockSource(input, planner);
            if (source != null) {
                return source.blocks(planner.getExecEnv()).getTransformation();
            }
        }
        return BlockBorders.toBlocks(
                (Transformation<RowData>) input.translateToPlan(planner),
                (RowType) input.getOutputType());
    }

    /**
     * Bins are assigned to workers by number, so the scheduler may not choose that number later.
     */
    private static int workers(PlannerBase planner, ReadableConfig config) {
        for (int setting :
                List.of(
                        config.get(ExecutionConfigOptions.TABLE_EXEC_RESOURCE_DEFAULT_PARALLELISM),
                        config.getOptional(CoreOptions.DEFAULT_PARALLELISM).orElse(0),
                        planner.getExecEnv().getParallelism())) {
            if (setting > 0) {
                return setting;
            }
        }
        return 1;
    }
}
