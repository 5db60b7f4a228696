package dev.mullion.connector.source;

import dev.mullion.connector.JavaSerializer;
import dev.mullion.store.Warehouse;
import dev.mullion.store.change.ChangeFeed;
import dev.mullion.store.io.Location;
import dev.mullion.store.table.Claim;
import dev.mullion.store.table.TableSnapshot;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Follows a stored table without end.
 *
 * @param start the snapshot whose rows come first
 * @param checkpointed whether the job may go back to a checkpoint
 * @param watermarks null if the table has none
 */
record ChangeSource(
        ChangeFeed feed,
        String table,
        Claim start,
        HandOver handOver,
        int strands,
        RowType type,
        boolean checkpointed,
        @Nullable WatermarkStrategy<RowData> watermarks)
        implements Source<RowData, Strand, List<Strand>> {
    private static final int MAX_STRANDS = 128;

    static DataStream<RowData> stream(
            StreamExecutionEnvironment env,
            StoredRows rows,
            ChangeFeed feed,
            RowType type,
            @Nullable WatermarkStrategy<RowData> watermarks) {
        TableSnapshot snapshot = rows.snapshot();
        boolean checkpointed = env.getCheckpointConfig().isCheckpointingEnabled();

        // A watermark can move only when a whole commit is out, which one reader knows by itself.
        int strands =
                watermarks != null
                        ? 1
                        : Math.min(MAX_STRANDS, snapshot.definition().distribution().buckets());
        DataStreamSource<RowData> changes =
                env.fromSource(
                        new ChangeSource(
                                feed,
                                snapshot.table().id(),
                                snapshot.claim(),
                                HandOver.begin(snapshot, strands, checkpointed),
                                strands,
                                type,
                                checkpointed,
                                watermarks),
                        WatermarkStrategy.noWatermarks(),
                        feed.name(),
                        InternalTypeInfo.of(type));
        return watermarks != null ? changes.setParallelism(1) : changes;
    }

    Warehouse openWarehouse() {
        Location directory = start.table();
        return new Warehouse(
                new Location(directory.files(), directory.path().getParent().getParent()),
                Clock.systemUTC());
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<RowData, Strand> createReader(SourceReaderContext context) {
        return new ChangeReader(this, new ChangeEmitter(type, watermarks, context.metricGroup()));
    }

    @Override
    public SplitEnumerator<Strand, List<Strand>> createEnumerator(
            SplitEnumeratorContext<Strand> context) {
        return restoreEnumerator(context, Strand.start(table, start.snapshot(), strands));
    }

    @Override
    public SplitEnumerator<Strand, List<Strand>> restoreEnumerator(
            SplitEnumeratorContext<Strand> context, List<Strand> pending) {
        return new ShareEnumerator<>(context, pending, Optional.empty());
    }

    @Override
    public SimpleVersionedSerializer<Strand> getSplitSerializer() {
        return new JavaSerializer<>();
    }

    @Override
    public SimpleVersionedSerializer<List<Strand>> getEnumeratorCheckpointSerializer() {
        return new JavaSerializer<>();
    }
}
