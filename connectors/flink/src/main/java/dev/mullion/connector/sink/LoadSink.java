package dev.mullion.connector.sink;

import dev.mullion.connector.JavaSerializer;
import dev.mullion.connector.Metrics;
import dev.mullion.store.load.LoadPlan;
import java.io.IOException;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessageTypeInfo;
import org.apache.flink.streaming.api.connector.sink2.CommittableWithLineage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;

/** Writes a stream into a table, exactly once. All writers report to one committer. */
public final class LoadSink<T>
        implements Sink<T>,
                SupportsCommitter<Delivery>,
                SupportsPreCommitTopology<Delivery, Delivery> {
    public static final ConfigOption<Boolean> REPEAT_ON_RESTORE =
            ConfigOptions.key("mullion.load.repeat-on-restore")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription(
                            "Whether a stream may start from a savepoint that is older than rows which it has loaded, and so load them again.");

    private final LoadPlan plan;
    private final LoadFeed<T> feed;
    private final Start start;

    public LoadSink(LoadPlan plan, LoadFeed<T> feed) {
        this(plan, feed, Start.ANEW_OR_AT_NEWEST_STATE);
    }

    LoadSink(LoadPlan plan, LoadFeed<T> feed, Start start) {
        this.plan = plan;
        this.feed = feed;
        this.start = start;
    }

    @Override
    public SinkWriter<T> createWriter(WriterInitContext context) throws IOException {
        Metrics.ofSpills(context.metricGroup());
        return new FeedWriter<>(plan, feed, context.getTaskInfo());
    }

    @Override
    public DataStream<CommittableMessage<Delivery>> addPreCommitTopology(
            DataStream<CommittableMessage<Delivery>> deliveries) {
        return deliveries
                .map(LoadSink::stamp, CommittableMessageTypeInfo.of(JavaSerializer<Delivery>::new))
                .name("Stamp checkpoint")
                .global();
    }

    @Override
    public Committer<Delivery> createCommitter(CommitterInitContext context) {
        Metrics.ofCommitter(context.metricGroup());
        return new DeliveryCommitter(plan, context.getRestoredCheckpointId(), start);
    }

    @Override
    public SimpleVersionedSerializer<Delivery> getCommittableSerializer() {
        return new JavaSerializer<>();
    }

    @Override
    public SimpleVersionedSerializer<Delivery> getWriteResultSerializer() {
        return new JavaSerializer<>();
    }

    /** Flink tells neither the writer nor the committer which checkpoint a delivery is for. */
    private static CommittableMessage<Delivery> stamp(CommittableMessage<Delivery> message) {
        return message instanceof CommittableWithLineage<Delivery> carrier
                ? carrier.map(delivery -> delivery.at(carrier.getCheckpointId()))
                : message;
    }
}
