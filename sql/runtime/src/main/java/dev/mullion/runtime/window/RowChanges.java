package dev.mullion.runtime.window;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.stream.Changes;
import dev.mullion.columnar.stream.StreamPlan;
import dev.mullion.udf.rows.BlockRow;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a streaming window's output out as Flink's rows, and reports the rows that it left out. */
final class RowChanges implements Changes {
    private static final Logger LOG = LoggerFactory.getLogger(RowChanges.class);
    private static final long REPORT_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Output<StreamRecord<RowData>> output;
    private final BlockRow view;
    private final BlockRow earlierView;
    private final StreamRecord<RowData> record;
    private final Loss late;
    private final Loss unmatched;
    private long heldAt = StreamPlan.NEVER;
    private long heldSince;
    private boolean holdReported;

    RowChanges(Output<StreamRecord<RowData>> output, RowType type, MetricGroup metrics) {
        this.output = output;
        view = new BlockRow(type);
        earlierView = new BlockRow(type);
        record = new StreamRecord<>(view);
        late = new Loss(metrics.counter("numLateRecordsDropped"), "late row(s)");
        unmatched = new Loss(metrics.counter("numUnmatchedRetractions"), "retraction(s)");
    }

    @Override
    public void insert(Block rows) {
        sendAll(rows, RowKind.INSERT);
    }

    @Override
    public void delete(Block rows) {
        sendAll(rows, RowKind.DELETE);
    }

    @Override
    public void update(Block before, Block after) {
        earlierView.pointTo(before);
        view.pointTo(after);
        for (int row = 0; row < after.rows(); row++) {
            send(earlierView, row, RowKind.UPDATE_BEFORE);
            send(view, row, RowKind.UPDATE_AFTER);
        }
    }

    @Override
    public void late(int rows, long firstTime, long closed) {
        late.add(
                rows,
                () ->
                        "One has the time "
                                + timeText(firstTime)
                                + " and came when the watermark was at "
                                + timeText(closed)
                                + ". Let the WATERMARK lag further to include such rows.");
    }

    @Override
    public void unmatched(int rows) {
        unmatched.add(
                rows,
                () ->
                        "It held no such row: the input has a column that is not deterministic, or the state has expired.");
    }

    /**
     * Notes the time of the row that holds the watermark back, and says once if it does so for
     * long.
     */
    void holds(long time) {
        if (time != heldAt) {
            heldAt = time;
            heldSince = System.nanoTime();
        } else if (time != StreamPlan.NEVER
                && !holdReported
                && System.nanoTime() - heldSince >= REPORT_NANOS) {
            holdReported = true;
            LOG.warn(
                    "A window holds the watermark at {} for a row whose frame is still open, so the steps after it wait too. Set '{}' if a key can fall quiet.",
                    timeText(time),
                    WindowOptions.STREAM_TIMEOUT.key());
        }
    }

    /** Logs what is not yet reported, at most every few seconds unless this is the last chance. */
    void report(boolean last) {
        late.report(last);
        unmatched.report(last);
    }

    private void sendAll(Block rows, RowKind kind) {
        view.pointTo(rows);
        for (int row = 0; row < rows.rows(); row++) {
            send(view, row, kind);
        }
    }

    private void send(BlockRow rows, int row, RowKind kind) {
        rows.moveTo(row).setRowKind(kind);
        output.collect(record.replace(rows));
    }

    private static String timeText(long micros) {
        return LocalDateTime.ofInstant(
                        Instant.ofEpochMilli(Math.floorDiv(micros, 1000)), ZoneOffset.UTC)
                .format(DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT));
    }

    private static final class Loss {
        private final Counter total;
        private final String what;
        private Supplier<String> reason = () -> "";
        private long reported;
        private long reportedAt = System.nanoTime() - REPORT_NANOS;

        Loss(Counter total, String what) {
            this.total = total;
            this.what = what;
        }

        void add(int rows, Supplier<String> why) {
            total.inc(rows);
            reason = why;
            report(false);
        }

        void report(boolean last) {
            if (total.getCount() > reported
                    && (last || System.nanoTime() - reportedAt >= REPORT_NANOS)) {
                LOG.warn(
                        "A window dropped {} {}, {} so far on this worker. {}",
                        total.getCount() - reported,
                        what,
                        total.getCount(),
                        reason.get());
                reported = total.getCount();
                reportedAt = System.nanoTime();
            }
        }
    }
}
