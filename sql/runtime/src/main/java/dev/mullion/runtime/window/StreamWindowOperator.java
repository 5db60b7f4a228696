package dev.mullion.runtime.window;

import dev.mullion.columnar.stream.Bundle;
import dev.mullion.columnar.stream.StreamPlan;
import dev.mullion.columnar.stream.StreamPlan.Mode;
import dev.mullion.columnar.stream.StreamWindow;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ScheduledFuture;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link StreamWindow} in mini-batches. A watermark is passed on only after the evaluation
 * that follows it, and not beyond a row that still waits.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
final class StreamWindowOperator extends AbstractStreamOperator<RowData>
        implements OneInputStreamOperator<Bundle, RowData>, BoundedOneInput {
    private static final int MICROS_PER_MILLI = 1000;

    private final StreamDataflow flow;
    private final Mode mode;
    private transient @Nullable List<AutoCloseable> functions;
    private transient @Nullable RowChanges changes;
    private transient KeyedStreamState state;
    private transient StreamWindow window;
    private transient Pace pace;

    /** Flink starts a restored job with no watermark, yet what was closed stays closed. */
    private transient long[] closedBefore;

    private transient long watermark;
    private transient long evaluatedWatermark;
    private transient long sentWatermark;
    private transient @Nullable ScheduledFuture<?> timer;

    StreamWindowOperator(StreamDataflow flow) {
        this.flow = flow;
        mode = flow.plan().mode();
    }

    @Override
    public void open() throws Exception {
        super.open();
        functions = new ArrayList<>();
        FlinkAggregate.openAll(flow.plan().window(), getRuntimeContext(), functions::add);
        changes = new RowChanges(output, flow.outputType(), getMetricGroup());
        state = new KeyedStreamState(this, getTimeServiceManager().orElseThrow(), flow.ttlMillis());
        state.claim(flow.signature());
        closedBefore = state.closedTimes();
        window =
                new StreamWindow(
                        flow.plan(),
                        state,
                        changes,
                        state.lastArrival(),
                        flow.hold() != StreamDataflow.Hold.NONE);
        pace = new Pace(flow.intervalMillis());
        watermark = Long.MIN_VALUE;
        evaluatedWatermark = Long.MIN_VALUE;
        sentWatermark = Long.MIN_VALUE;
        schedule();
    }

    @Override
    public void processElement(StreamRecord<Bundle> element) {
        Bundle bundle = element.getValue();
        state.selected(bundle.bin());
        window.add(bundle, closed(bundle.bin()), now() * MICROS_PER_MILLI);
        pace.arrived(bundle.rows());
        if (mode != Mode.EVENT_TIME || watermark > evaluatedWatermark) {
            evaluateSoon();
        }
    }

    @Override
    public void processWatermark(Watermark mark) {
        watermark = mark.getTimestamp();
        if (watermark == Long.MAX_VALUE) {
            evaluate(false);
        } else {
            evaluateSoon();
        }
    }

    @Override
    public void processWatermarkStatus(WatermarkStatus status) throws Exception {
        if (status.isIdle()) {
            evaluate(false);
        }
        // Flink would let the other workers' watermarks pass the rows that wait in an idle one.
        if (status.isActive() || window.firstWaiting() == StreamPlan.NEVER) {
            super.processWatermarkStatus(status);
        }
    }

    @Override
    public void endInput() {
        evaluate(true);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        state.saveTimes(this::closed, window.lastArrival());
    }

    @Override
    public void close() throws Exception {
        if (changes != null) {
            changes.report(true);
        }
        IOUtils.closeAll(functions);
        super.close();
    }

    private void evaluateSoon() {
        if (pace.isFull()) {
            evaluate(false);
        } else {
            schedule();
        }
    }

    private void schedule() {
        if (timer == null) {
            timer =
                    getProcessingTimeService()
                            .registerTimer(pace.nextTime(now()), time -> evaluate(false));
        }
    }

    private void evaluate(boolean ends) {
        if (timer != null) {
            timer.cancel(false);
            timer = null;
        }
        long start = now();
        long closed =
                mode == Mode.EVENT_TIME
                        ? closedByWatermark()
                        : window.closeArrivals(start * MICROS_PER_MILLI);
        pace.evaluated(window.advance(ends ? StreamPlan.NEVER : closed), start, now());
        Objects.requireNonNull(changes).report(ends);
        evaluatedWatermark = watermark;
        long waiting = window.firstWaiting();
        long passed =
                waiting == StreamPlan.NEVER
                        ? watermark
                        : Math.min(watermark, Math.floorDiv(waiting, MICROS_PER_MILLI) - 1);
        if (flow.hold() == StreamDataflow.Hold.REPORTED) {
            changes.holds(passed < watermark ? waiting : StreamPlan.NEVER);
        }
        if (passed > sentWatermark) {
            sentWatermark = passed;
            output.emitWatermark(new Watermark(passed));
        }
        if (mode == Mode.PROCESSING_TIME && !ends) {
            schedule();
        }
    }

    private long closed(int bin) {
        return Math.max(closedBefore[bin], closedByWatermark());
    }

    /** The watermark's last microsecond. The two ends of time stay what they are. */
    private long closedByWatermark() {
        if (watermark <= Long.MIN_VALUE / MICROS_PER_MILLI
                || watermark >= Long.MAX_VALUE / MICROS_PER_MILLI) {
            return watermark < 0 ? Long.MIN_VALUE : StreamPlan.NEVER;
        }
        return (watermark + 1) * MICROS_PER_MILLI - 1;
    }

    private long now() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }
}
