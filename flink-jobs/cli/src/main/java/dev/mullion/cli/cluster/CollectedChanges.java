package dev.mullion.cli.cluster;

import dev.mullion.sql.job.RowValues;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RpcOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.operators.collect.CollectResultIterator;
import org.apache.flink.streaming.api.operators.collect.CollectSinkOperatorFactory;
import org.apache.flink.streaming.api.operators.collect.CollectStreamSink;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.jspecify.annotations.Nullable;

/**
 * Brings a stream's changes from any cluster through Flink's collect sink. A change is given out
 * once a checkpoint has it, so a restart repeats none.
 */
@SuppressWarnings("NullAway.Init") // A session calls sink, open and take in this order.
public final class CollectedChanges implements Results, DynamicTableSink, DataStreamSinkProvider {
    private static final String NAME = "mullion-changes";

    private final ReadableConfig settings;
    private ZoneId zone;
    private RowValues values;
    private CollectResultIterator<RowData> changes;
    private JobClient job;
    private CompletableFuture<JobExecutionResult> outcome;

    public CollectedChanges(ReadableConfig settings) {
        this.settings = settings;
    }

    @Override
    public DynamicTableSink sink(ZoneId sessionZone) {
        zone = sessionZone;
        return this;
    }

    @Override
    public void open(Supplier<JobClient> starter) {
        job = starter.get();
        outcome = job.getJobExecutionResult();
        changes.setJobClient(job);
        values.open(Thread.currentThread().getContextClassLoader());
    }

    /**
     * The iterator ends in silence when the job is cancelled, so the job's outcome is asked too.
     */
    @Override
    public List<@Nullable Object[]> take() throws Exception {
        if (changes.hasNext()) {
            return List.<@Nullable Object[]>of(values.of(changes.next()));
        }
        outcome.get();
        return List.of();
    }

    @Override
    public void close() {
        if (!outcome.isDone()) {
            var unused = job.cancel();
        }
    }

    @Override
    public DataStreamSink<?> consumeDataStream(ProviderContext context, DataStream<RowData> rows) {
        InternalTypeInfo<RowData> type = (InternalTypeInfo<RowData>) rows.getType();
        values = new RowValues(type.toRowType(), zone, true);
        changes =
                new CollectResultIterator<>(
                        NAME,
                        type.toSerializer(),
                        NAME,
                        rows.getExecutionEnvironment().getCheckpointConfig(),
                        settings.get(RpcOptions.ASK_TIMEOUT_DURATION).toMillis());
        var collector =
                new CollectSinkOperatorFactory<>(
                        type.toSerializer(),
                        NAME,
                        settings.get(CollectSinkOperatorFactory.MAX_BATCH_SIZE),
                        settings.get(CollectSinkOperatorFactory.SOCKET_TIMEOUT));
        return new CollectStreamSink<>(rows, collector).uid(NAME).name(asSummaryString());
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        return requested;
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
        return this;
    }

    @Override
    public DynamicTableSink copy() {
        return this;
    }

    @Override
    public String asSummaryString() {
        return "Result";
    }
}
