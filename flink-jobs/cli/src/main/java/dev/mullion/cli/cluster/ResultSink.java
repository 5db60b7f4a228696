package dev.mullion.cli.cluster;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.sink.PlanEnd;
import dev.mullion.sql.job.Checkpoints;
import dev.mullion.sql.job.RowValues;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * Writes to a {@link ResultChannel}. It is chained to the plan's last operator, so all workers
 * convert rows at once, and a sorted result, which comes from one worker, keeps its order.
 */
record ResultSink(UUID channel, ZoneId zone, boolean stream)
        implements Checkpoints.Needless, PlanEnd {
    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        return requested;
    }

    @Override
    public DataStreamSink<?> consumeDataStream(ProviderContext context, DataStream<RowData> rows) {
        RowValues values =
                new RowValues(((InternalTypeInfo<?>) rows.getType()).toRowType(), zone, stream);
        return rows.sinkTo(new ChannelSink(channel, values, stream))
                .name("Result")
                .setParallelism(rows.getParallelism());
    }

    @Override
    public String asSummaryString() {
        return "Result";
    }

    private record ChannelSink(UUID channel, RowValues values, boolean stream)
            implements Sink<RowData> {
        @Override
        public SinkWriter<RowData> createWriter(WriterInitContext context) {
            ResultChannel target = ResultChannel.find(channel);
            if (context.getTaskInfo().getAttemptNumber() > 0 && target.rowsArrived()) {
                throw new SuppressRestartsException(
                        new UserError(
                                "A task failed after rows had been returned. Run the query again."));
            }
            values.open(context.getUserCodeClassLoader().asClassLoader());
            return new ChannelWriter(
                    target, values, stream ? context.getProcessingTimeService() : null);
        }
    }

    private static final class ChannelWriter implements SinkWriter<RowData> {
        private static final int BATCH_BYTES = 1 << 18;
        private static final int VALUE_BYTES = 32;

        private static final long LINGER_MILLIS = 5;

        private final ResultChannel channel;
        private final @Nullable ProcessingTimeService timers;
        private final RowValues values;
        private List<@Nullable Object[]> batch = new ArrayList<>();
        private long bytes;

        /**
         * @param timers null if rows may wait until a batch is full
         */
        ChannelWriter(
                ResultChannel channel, RowValues values, @Nullable ProcessingTimeService timers) {
            this.timers = timers;
            this.channel = channel;
            this.values = values;
        }

        @Override
        public void write(RowData element, SinkWriter.Context context) throws InterruptedException {
            @Nullable Object[] row = values.of(element);
            if (timers != null && batch.isEmpty()) {
                var unused =
                        timers.registerTimer(
                                timers.getCurrentProcessingTime() + LINGER_MILLIS,
                                time -> flush(false));
            }
            batch.add(row);
            for (Object value : row) {
                bytes += VALUE_BYTES + length(value);
            }
            if (bytes >= BATCH_BYTES) {
                flush(false);
            }
        }

        @Override
        public void flush(boolean endOfInput) throws InterruptedException {
            if (!batch.isEmpty()) {
                channel.put(batch);
                batch = new ArrayList<>();
                bytes = 0;
            }
        }

        @Override
        public void close() {}

        private static long length(@Nullable Object value) {
            if (value instanceof String text) {
                return text.length();
            }
            if (value instanceof byte[] binary) {
                return binary.length;
            }
            return value instanceof Object[] array ? (long) VALUE_BYTES * array.length : 0;
        }
    }
}
