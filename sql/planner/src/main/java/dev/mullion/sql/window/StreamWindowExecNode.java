package dev.mullion.sql.window;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.exchange.TopRows;
import dev.mullion.columnar.stream.StreamPlan;
import dev.mullion.columnar.stream.StreamPlan.Mode;
import dev.mullion.runtime.window.StreamDataflow;
import dev.mullion.runtime.window.WindowOptions;
import dev.mullion.sql.block.BlockExecNode;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecEdge;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeConfig;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeContext;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeGraphValidator;
import org.apache.flink.table.planner.plan.nodes.exec.InputProperty;
import org.apache.flink.table.planner.plan.nodes.exec.stream.StreamExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.visitor.ExecNodeVisitor;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalRel;
import org.apache.flink.table.planner.plan.utils.ChangelogPlanUtils;
import org.apache.flink.table.planner.utils.ShortcutUtils;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/** Builds a streaming window's operators. */
final class StreamWindowExecNode extends ExecNodeBase<RowData> implements StreamExecNode<RowData> {

    private final StreamSpec spec;
    private final boolean retracts;

    StreamWindowExecNode(StreamPhysicalRel node, StreamSpec spec) {
        super(
                ExecNodeContext.newNodeId(),
                // Flink lets only batch nodes do without a form for compiled plans.

                ExecNodeContext.newContext(BlockExecNode.class),
                ExecNodeContext.newPersistedConfig(
                        BlockExecNode.class, ShortcutUtils.unwrapTableConfig(node)),
                List.of(InputProperty.DEFAULT),
                FlinkTypeFactory.toLogicalRowType(node.getRowType()),
                node.getRelDetailedDescription());
        this.spec = spec;
        retracts = !ChangelogPlanUtils.inputInsertOnly(node);
    }

    /** Flink checks a plan in this way before it writes it. */
    @Override
    public void accept(ExecNodeVisitor visitor) {
        if (visitor instanceof ExecNodeGraphValidator) {
            throw new UserError(
                    "A plan with Mullion's window functions cannot be compiled. Run the statement itself, or write it for Flink after SET 'mullion.dialect' = 'flink'.");
        }
        super.accept(visitor);
    }

    @Override
    @SuppressWarnings("unchecked")
    protected Transformation<RowData> translateToPlanInternal(
            PlannerBase planner, ExecNodeConfig config) {
        ExecEdge input = getInputEdges().get(0);
        RowType inputType = (RowType) input.getOutputType();
        WindowSpec window = spec.window();
        StreamPlan plan =
                new StreamPlan(
                        new PlanCompiler(inputType.getChildren(), planner, config).compile(window),
                        spec.mode(),
                        retracts,
                        window.operandColumns(),
                        IntStream.range(0, inputType.getFieldCount())
                                .filter(
                                        column ->
                                                LogicalTypeChecks.isProctimeAttribute(
                                                        inputType.getTypeAt(column)))
                                .boxed()
                                .toList(),
                        limit(window),
                        config.getOptional(WindowOptions.STREAM_TIMEOUT)
                                .map(TimeUnit.MICROSECONDS::convert)
                                .orElse(StreamPlan.NEVER),
                        config.getOptional(WindowOptions.STREAM_PARTITION_SIZE)
                                .map(MemorySize::getBytes)
                                .orElse(0L));
        boolean mayExpire =
                spec.mode() == Mode.CHANGELOG || window.lookAhead() == Call.LookAhead.NONE;
        OneInputTransformation<?, RowData> result =
                new StreamDataflow(
                                plan,
                                inputType,
                                (RowType) getOutputType(),
                                !spec.holdsWatermark()
                                        ? StreamDataflow.Hold.NONE
                                        : spec.time() == StreamSpec.TimeUse.AWAITED
                                                ? StreamDataflow.Hold.REPORTED
                                                : StreamDataflow.Hold.QUIET,
                                signature(plan),
                                config.get(WindowOptions.STREAM_INTERVAL).toMillis(),
                                mayExpire ? config.getStateRetentionTime() : 0)
                        .after((Transformation<RowData>) input.translateToPlan(planner));
        result.setDescription(getDescription());
        return result;
    }

    /**
     * The description, and a digest of all that gives the state its meaning. Names are left out.
     */
    private String signature(StreamPlan plan) {
        WindowSpec window = spec.window();
        String details =
                List.of(
                                plan.mode(),
                                plan.retracts(),
                                plan.window().types(),
                                window.partition(),
                                window.order(),
                                window.passed(),
                                window.calls().stream().map(call -> call.as(null)).toList(),
                                String.valueOf(window.limit()))
                        .toString();
        return window.calls().stream().map(Call::sqlName).toList()
                + " #"
                + Integer.toHexString(details.hashCode());
    }

    /** The limit may be on any of the ranks, so the one that lets the most rows through counts. */
    private static StreamPlan.@Nullable Limit limit(WindowSpec window) {
        TopRows.Limit limit = window.limit();
        if (limit == null) {
            return null;
        }
        List<WindowFunction> ranks = window.calls().stream().map(Call::function).toList();
        int call = ranks.indexOf(limit.dense() ? WindowFunction.DENSE_RANK : WindowFunction.RANK);
        return new StreamPlan.Limit(
                call >= 0 ? call : ranks.indexOf(WindowFunction.ROW_NUMBER), limit.rows());
    }
}
