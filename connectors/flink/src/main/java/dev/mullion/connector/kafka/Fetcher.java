package dev.mullion.connector.kafka;

import dev.mullion.store.routine.Progress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/** One worker's consumer. */
final class Fetcher implements SplitReader<Fetched, KafkaPartitionSplit> {
    private static final Duration POLL = Duration.ofSeconds(10);

    /** A consumer whose topic is deleted and created again gets nothing for longer than this. */
    private static final long STALL_NANOS = Duration.ofMillis(100).toNanos();

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Topic topic;
    private final String topicId;
    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private long fetchedNanos = System.nanoTime() - STALL_NANOS;

    Fetcher(ClientSettings client, Progress.Position start, int worker) {
        consumer = new KafkaConsumer<>(client.forConsumer(worker));
        topic = new Topic(client, start.topic());
        topicId = start.topicId();
    }

    @Override
    public RecordsWithSplitIds<Fetched> fetch() {
        RecordsBySplits.Builder<Fetched> fetched = new RecordsBySplits.Builder<>();
        ConsumerRecords<byte[], byte[]> polled = poll();
        if (polled.nextOffsets().isEmpty()) {
            return fetched.build();
        }
        // A consumer would carry its offsets over to a new topic of the same name.
        if (System.nanoTime() - fetchedNanos >= STALL_NANOS
                && !topic.describe().id().equals(topicId)) {
            throw new IllegalStateException("The topic was created again.");
        }
        fetchedNanos = System.nanoTime();
        polled.nextOffsets()
                .forEach(
                        (partition, next) -> {
                            long from =
                                    Objects.requireNonNull(positions.put(partition, next.offset()));
                            fetched.add(
                                    KafkaPartitionSplit.toSplitId(partition),
                                    new Fetched(
                                            partition.partition(),
                                            from,
                                            next.offset(),
                                            polled.records(partition)));
                        });
        return fetched.build();
    }

    @Override
    public void handleSplitsChanges(SplitsChange<KafkaPartitionSplit> change) {
        change.splits()
                .forEach(
                        split ->
                                positions.put(
                                        split.getTopicPartition(), split.getStartingOffset()));
        consumer.assign(positions.keySet());
        positions.forEach(consumer::seek);
    }

    @Override
    public void wakeUp() {
        consumer.wakeup();
    }

    @Override
    public void close() {
        try (topic) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private ConsumerRecords<byte[], byte[]> poll() {
        try {
            return consumer.poll(POLL);
        } catch (WakeupException askedToReturn) {
            return ConsumerRecords.empty();
        }
    }
}
