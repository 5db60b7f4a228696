package dev.mullion.runtime.window;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.stream.Resumable;
import dev.mullion.columnar.window.RowAggregator;
import dev.mullion.udf.rows.BlockRow;
import dev.mullion.udf.rows.RowCollector;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.generated.AggsHandleFunction;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.function.ThrowingRunnable;

/** Feeds a frame's rows to one accumulator of a {@link FlinkAggregate}. */
sealed class HandlerAggregator implements RowAggregator, Resumable permits MergingAggregator {
    final AggsHandleFunction handler;
    final RowCollector results;
    private final FlinkAggregate.Removal removal;
    private final BlockRow view;
    private final RowDataSerializer states;

    HandlerAggregator(
            AggsHandleFunction handler,
            FlinkAggregate.Removal removal,
            RowType argumentTypes,
            RowType resultType,
            RowType stateType) {
        states = new RowDataSerializer(stateType);
        this.handler = handler;
        this.removal = removal;
        view = new BlockRow(argumentTypes);
        results = new RowCollector(resultType);
    }

    @Override
    public void clear() {
        call(() -> handler.setAccumulators(handler.createAccumulators()));
    }

    @Override
    public void add(Block arguments, int row) {
        call(() -> handler.accumulate(rowOf(arguments, row)));
    }

    @Override
    public final boolean canRemove() {
        return removal != FlinkAggregate.Removal.NONE;
    }

    @Override
    public void remove(Block arguments, int row) {
        call(() -> handler.retract(rowOf(arguments, row)));
    }

    @Override
    public void emit() {
        call(() -> results.add(handler.getValue()));
    }

    @Override
    public final Column finish() {
        return results.build().column(0);
    }

    @Override
    public final void resume(byte[] saved) {
        call(() -> handler.setAccumulators(states.deserialize(new DataInputDeserializer(saved))));
    }

    @Override
    public final byte[] save() {
        DataOutputSerializer out = new DataOutputSerializer(64);
        call(() -> states.serialize(handler.getAccumulators(), out));
        return out.getCopyOfBuffer();
    }

    final RowData rowOf(Block arguments, int row) {
        view.pointTo(arguments);
        return view.moveTo(row);
    }

    static void call(ThrowingRunnable<Exception> userCode) {
        try {
            userCode.run();
        } catch (Exception e) {
            ExceptionUtils.rethrow(e);
        }
    }
}
