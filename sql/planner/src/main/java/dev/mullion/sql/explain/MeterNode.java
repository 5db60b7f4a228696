package dev.mullion.sql.explain;

import dev.mullion.runtime.meter.RowMeter;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.planner.calcite.FlinkTypeFactory;
import org.apache.flink.table.planner.delegation.PlannerBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeBase;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeConfig;
import org.apache.flink.table.planner.plan.nodes.exec.ExecNodeContext;
import org.apache.flink.table.planner.plan.nodes.exec.InputProperty;
import org.apache.flink.table.planner.plan.nodes.exec.batch.BatchExecNode;
import org.apache.flink.table.planner.plan.nodes.exec.utils.ExecNodeUtil;
import org.apache.flink.table.planner.plan.nodes.physical.batch.BatchPhysicalRel;
import org.apache.flink.table.planner.plan.nodes.physical.stream.StreamPhysicalRel;
import org.apache.flink.table.planner.utils.ShortcutUtils;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;

/** Puts a {@link RowMeter} after its input. */
final class MeterNode extends SingleRel implements BatchPhysicalRel, StreamPhysicalRel {
    private final String step;
    private final boolean shuffled;

    MeterNode(RelNode input, String step, boolean shuffled) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.step = step;
        this.shuffled = shuffled;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new MeterNode(sole(inputs), step, shuffled);
    }

    @Override
    public boolean requireWatermark() {
        return false;
    }

    @Override
    public ExecNode<?> translateToExecNode() {
        RowType type = FlinkTypeFactory.toLogicalRowType(getRowType());
        RowMeter meter = new RowMeter(step, shuffled ? new RowDataSerializer(type) : null);
        return new Exec(ShortcutUtils.unwrapTableConfig(this), type, meter);
    }

    private static final class Exec extends ExecNodeBase<RowData>
            implements BatchExecNode<RowData> {
        private final RowMeter meter;

        Exec(ReadableConfig config, RowType type, RowMeter meter) {
            super(
                    ExecNodeContext.newNodeId(),
                    ExecNodeContext.newContext(Exec.class),
                    ExecNodeContext.newPersistedConfig(Exec.class, config),
                    List.of(InputProperty.DEFAULT),
                    type,
                    "Meter");
            this.meter = meter;
        }

        @Override
        @SuppressWarnings("unchecked")
        protected Transformation<RowData> translateToPlanInternal(
                PlannerBase planner, ExecNodeConfig config) {
            var input = (Transformation<RowData>) getInputEdges().get(0).translateToPlan(planner);
            return ExecNodeUtil.createOneInputTransformation(
                    input,
                    createTransformationName(config),
                    createTransformationDescription(config),
                    SimpleOperatorFactory.of(meter),
                    input.getOutputType(),
                    input.getParallelism(),
                    false);
        }
    }
}
