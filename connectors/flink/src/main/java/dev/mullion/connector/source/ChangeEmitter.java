package dev.mullion.connector.source;

import dev.mullion.store.change.ChangeBlock;
import dev.mullion.udf.rows.BlockRow;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.clock.RelativeClock;
import org.apache.flink.util.clock.SystemClock;
import org.jspecify.annotations.Nullable;

/**
 * Emits changes as Flink's rows, and works out the watermark that they allow without sending it.
 */
final class ChangeEmitter implements WatermarkOutput {
    private final BlockRow view;
    private final @Nullable WatermarkGenerator<RowData> generator;
    private long watermark = Long.MIN_VALUE;

    private record Surroundings(MetricGroup getMetricGroup, RelativeClock getInputActivityClock)
            implements WatermarkGeneratorSupplier.Context {}

    ChangeEmitter(
            RowType type, @Nullable WatermarkStrategy<RowData> watermarks, MetricGroup metrics) {
        view = new BlockRow(type);
        generator =
                watermarks == null
                        ? null
                        : watermarks.createWatermarkGenerator(
                                new Surroundings(metrics, SystemClock.getInstance()));
    }

    void emit(ChangeBlock changes, int from, ReaderOutput<RowData> output) {
        view.pointTo(changes.rows());
        for (int row = from; row < changes.kinds().length; row++) {
            view.moveTo(row)
                    .setRowKind(
                            switch (changes.kinds()[row]) {
                                case INSERT -> RowKind.INSERT;
                                case BEFORE -> RowKind.UPDATE_BEFORE;
                                case AFTER -> RowKind.UPDATE_AFTER;
                                case DELETE -> RowKind.DELETE;
                            });
            if (generator != null) {
                generator.onEvent(view, Long.MIN_VALUE, this);
                generator.onPeriodicEmit(this);
            }
            output.collect(view);
        }
    }

    long watermark() {
        return watermark;
    }

    @Override
    public void emitWatermark(Watermark next) {
        watermark = Math.max(watermark, next.getTimestamp());
    }

    @Override
    public void markIdle() {}

    @Override
    public void markActive() {}
}
