package dev.mullion.runtime.meter;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.flink.api.common.accumulators.LongMaximum;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.jspecify.annotations.Nullable;

/** Passes rows on and counts them, for a step whose own operator reports no figures. */
public final class RowMeter extends AbstractStreamOperator<RowData>
        implements OneInputStreamOperator<RowData, RowData> {
    private final String step;
    private final @Nullable RowDataSerializer shuffled;
    private transient List<Gauge<?>> spills = List.of();
    private long rows;
    private long bytes;

    /**
     * @param shuffled sizes the rows on their way into an exchange; null if they stay in the task
     */
    public RowMeter(String step, @Nullable RowDataSerializer shuffled) {
        this.step = step;
        this.shuffled = shuffled;
    }

    /** When the last worker had passed on the step's last row, in epoch milliseconds. */
    public static OptionalLong finishTime(Map<String, Object> accumulators, String step) {
        return accumulators.get(finishName(step)) instanceof Long time
                ? OptionalLong.of(time)
                : OptionalLong.empty();
    }

    @Override
    public void open() {
        spills = SpillGauges.watch();
        Figure.UNFINISHED.counter(getRuntimeContext(), step).add(1);
    }

    @Override
    public void processElement(StreamRecord<RowData> element) {
        rows++;
        if (shuffled != null) {
            bytes += Integer.BYTES + shuffled.toBinaryRow(element.getValue()).getSizeInBytes();
        }
        output.collect(element);
    }

    @Override
    public void finish() {
        Figure.UNFINISHED.counter(getRuntimeContext(), step).add(-1);
        Figure.ROWS.counter(getRuntimeContext(), step).add(rows);
        if (shuffled != null) {
            Figure.SHUFFLED_BYTES.counter(getRuntimeContext(), step).add(bytes);
        }
        for (Gauge<?> spilled : spills) {
            Figure.SPILLED_BYTES
                    .counter(getRuntimeContext(), step)
                    .add(((Number) spilled.getValue()).longValue());
        }
        getRuntimeContext()
                .addAccumulator(finishName(step), new LongMaximum(System.currentTimeMillis()));
    }

    private static String finishName(String step) {
        return "mullion.finish." + step;
    }
}
