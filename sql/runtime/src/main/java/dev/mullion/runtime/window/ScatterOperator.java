package dev.mullion.runtime.window;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.exchange.Layout;
import dev.mullion.columnar.exchange.Parcel;
import dev.mullion.columnar.exchange.Scatter;
import dev.mullion.columnar.exchange.TopRows;
import dev.mullion.runtime.meter.Figure;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Runs {@link Scatter} in the task that produces a window's input. */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
final class ScatterOperator extends AbstractStreamOperator<Parcel>
        implements OneInputStreamOperator<Block, Parcel>, BoundedOneInput {
    private final Layout layout;
    private final int[] columns;
    private final TopRows.@Nullable Limit limit;
    private final WindowSteps steps;
    private transient Scatter scatter;
    private transient LongCounter busy;

    /**
     * @param columns the input's columns that the plan uses, in the plan's order
     */
    ScatterOperator(
            Layout layout, int[] columns, TopRows.@Nullable Limit limit, WindowSteps steps) {
        this.layout = layout;
        this.columns = columns;
        this.limit = limit;
        this.steps = steps;
    }

    @Override
    public void open() throws Exception {
        super.open();
        busy = Figure.BUSY_NANOS.counter(getRuntimeContext(), steps.shuffle());
        LongCounter inputRows = Figure.ROWS.counter(getRuntimeContext(), steps.input());
        LongCounter rows = Figure.ROWS.counter(getRuntimeContext(), steps.shuffle());
        LongCounter bytes = Figure.SHUFFLED_BYTES.counter(getRuntimeContext(), steps.shuffle());
        UnaryOperator<List<Block>> pruner =
                limit == null ? UnaryOperator.identity() : new TopRows(layout, limit);
        scatter =
                new Scatter(
                        layout,
                        getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(),
                        batch -> {
                            List<Block> kept = pruner.apply(batch);
                            batch.forEach(block -> inputRows.add(block.rows()));
                            kept.forEach(block -> rows.add(block.rows()));
                            return kept;
                        },
                        parcel -> {
                            bytes.add(parcel.bytes().length);
                            output.collect(new StreamRecord<>(parcel));
                        });
    }

    @Override
    public void processElement(StreamRecord<Block> element) {
        long start = System.nanoTime();
        scatter.add(element.getValue().project(columns));
        busy.add(System.nanoTime() - start);
    }

    @Override
    public void endInput() {
        long start = System.nanoTime();
        scatter.finish();
        busy.add(System.nanoTime() - start);
    }
}
