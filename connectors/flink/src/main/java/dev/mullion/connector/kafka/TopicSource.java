package dev.mullion.connector.kafka;

import dev.mullion.store.routine.Progress;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitState;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.common.TopicPartition;

/**
 * Flink's Kafka source with another reader. The connector's own hands over one message at a time,
 * and cannot tell how far it has read past the last of them.
 */
final class TopicSource implements Source<Fetched, KafkaPartitionSplit, KafkaSourceEnumState> {
    private final ClientSettings client;
    private final Progress.Position start;
    private final KafkaSource<?> connector;

    TopicSource(ClientSettings client, Progress.Position start) {
        this.client = client;
        this.start = start;
        Map<TopicPartition, Long> offsets =
                start.offsets().entrySet().stream()
                        .collect(
                                Collectors.toMap(
                                        at -> new TopicPartition(start.topic(), at.getKey()),
                                        Map.Entry::getValue));
        connector =
                KafkaSource.<String>builder()
                        .setProperties(client.forAdmin())
                        .setProperty(KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(), "0")
                        .setPartitions(Set.copyOf(offsets.keySet()))
                        .setStartingOffsets(OffsetsInitializer.offsets(offsets))
                        .setValueOnlyDeserializer(new SimpleStringSchema())
                        .build();
    }

    @Override
    public Boundedness getBoundedness() {
        return connector.getBoundedness();
    }

    @Override
    public SourceReader<Fetched, KafkaPartitionSplit> createReader(SourceReaderContext context) {
        return new Reader(client, start, context);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context) {
        return connector.createEnumerator(context);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state)
            throws IOException {
        return connector.restoreEnumerator(context, state);
    }

    @Override
    public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
        return connector.getSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
        return connector.getEnumeratorCheckpointSerializer();
    }

    @SuppressWarnings("try") // Flink's base class may be interrupted as it closes.
    private static final class Reader
            extends SingleThreadMultiplexSourceReaderBase<
                    Fetched, Fetched, KafkaPartitionSplit, KafkaPartitionSplitState> {
        Reader(ClientSettings client, Progress.Position start, SourceReaderContext context) {
            super(
                    () -> new Fetcher(client, start, context.getIndexOfSubtask()),
                    (fetched, output, split) -> {
                        output.collect(fetched);
                        split.setCurrentOffset(fetched.to());
                    },
                    context.getConfiguration(),
                    context);
        }

        @Override
        protected void onSplitFinished(Map<String, KafkaPartitionSplitState> splits) {}

        @Override
        protected KafkaPartitionSplitState initializedState(KafkaPartitionSplit split) {
            return new KafkaPartitionSplitState(split);
        }

        @Override
        protected KafkaPartitionSplit toSplitType(String id, KafkaPartitionSplitState state) {
            return state.toKafkaPartitionSplit();
        }
    }
}
