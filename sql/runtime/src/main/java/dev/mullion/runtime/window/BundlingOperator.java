package dev.mullion.runtime.window;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumnBuilder;
import dev.mullion.columnar.stream.Bundle;
import dev.mullion.columnar.stream.StreamPlan;
import dev.mullion.udf.rows.RowCollector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.RowKind;

/**
 * Collects a streaming window's input for a moment, and sends it on as one bundle for each bin. The
 * watermark waits with the rows, and nothing waits across a checkpoint.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open first.
final class BundlingOperator extends AbstractStreamOperator<Bundle>
        implements OneInputStreamOperator<RowData, Bundle>, BoundedOneInput {
    /** Enough to give each bin a few hundred rows. */
    private static final int MAX_BYTES = 2 << 20;

    private static final long NONE = Long.MIN_VALUE;

    private final StreamDataflow flow;
    private transient RowCollector rows;
    private transient LongColumnBuilder signs;
    private transient List<Block> blocks;
    private transient BlockCodec codec;
    private transient int timeColumn;
    private transient int timePrecision;
    private transient long bytes;
    private transient long heldWatermark;
    private transient boolean scheduled;

    BundlingOperator(StreamDataflow flow) {
        this.flow = flow;
    }

    @Override
    public void open() throws Exception {
        super.open();
        rows = new RowCollector(flow.inputType());
        signs = new LongColumnBuilder();
        blocks = new ArrayList<>();
        codec = new BlockCodec();
        heldWatermark = NONE;
        timeColumn = -1;
        if (flow.plan().mode() == StreamPlan.Mode.EVENT_TIME) {
            timeColumn = flow.plan().timeColumn();
            timePrecision = LogicalTypeChecks.getPrecision(flow.inputType().getTypeAt(timeColumn));
        }
    }

    @Override
    public void processElement(StreamRecord<RowData> element) {
        RowData row = element.getValue();
        // A late row must not overtake its watermark, or chance would decide whether it counts.
        if (timeColumn >= 0 && timeOf(row) <= heldWatermark) {
            flush();
        }
        rows.add(row);
        if (flow.plan().retracts()) {
            RowKind kind = row.getRowKind();
            signs.append(kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER ? 1 : -1);
        }
        if (rows.isFull()) {
            endBlock();
            if (bytes >= MAX_BYTES) {
                flush();
            }
        }
        schedule();
    }

    @Override
    public void processWatermark(Watermark mark) {
        heldWatermark = mark.getTimestamp();
        if (heldWatermark == Long.MAX_VALUE || (rows.isEmpty() && blocks.isEmpty())) {
            flush();
        }
    }

    @Override
    public void processWatermarkStatus(WatermarkStatus status) throws Exception {
        flush();
        super.processWatermarkStatus(status);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        flush();
    }

    @Override
    public void endInput() {
        flush();
    }

    private long timeOf(RowData row) {
        if (row.isNullAt(timeColumn)) {
            throw new UserError(
                    "A row's event time, "
                            + flow.inputType().getFieldNames().get(timeColumn)
                            + ", is NULL, so it has no place in a window that is ordered by it. Filter such rows out, or give them a time with COALESCE.");
        }
        return row.getTimestamp(timeColumn, timePrecision).getMillisecond();
    }

    private void schedule() {
        if (!scheduled) {
            scheduled = true;
            ProcessingTimeService time = getProcessingTimeService();
            var unused =
                    time.registerTimer(
                            time.getCurrentProcessingTime() + flow.intervalMillis(),
                            now -> {
                                scheduled = false;
                                flush();
                            });
        }
    }

    private void endBlock() {
        Block block = rows.build();
        if (flow.plan().retracts()) {
            Column[] columns = Arrays.copyOf(block.columns(), block.width() + 1);
            columns[block.width()] = signs.build();
            block = new Block(block.rows(), columns);
        }
        blocks.add(block);
        bytes += block.byteSize();
    }

    private void flush() {
        if (!rows.isEmpty()) {
            endBlock();
        }
        if (!blocks.isEmpty()) {
            Bundle.deal(
                    flow.plan(),
                    Block.concat(blocks),
                    codec,
                    bundle -> output.collect(new StreamRecord<>(bundle)));
            blocks.clear();
            bytes = 0;
        }
        if (heldWatermark != NONE) {
            output.emitWatermark(new Watermark(heldWatermark));
            heldWatermark = NONE;
        }
    }
}
