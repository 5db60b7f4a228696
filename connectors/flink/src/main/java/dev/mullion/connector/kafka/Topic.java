package dev.mullion.connector.kafka;

import dev.mullion.columnar.UserError;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** What the brokers say of one topic. Each question may throw {@link Unavailable}. */
public final class Topic implements AutoCloseable {
    private final ClientSettings client;
    private final String name;
    private final Admin admin;

    /**
     * @param id tells the topic from an earlier one of the same name
     */
    public record Description(String id, int partitions) {}

    /** Kafka gave no answer, or a refusal, which may pass. The message holds no secret. */
    public static final class Unavailable extends RuntimeException {
        Unavailable(String message) {
            super(message);
        }
    }

    public Topic(ClientSettings client, String name) {
        this.client = client;
        this.name = name;
        try {
            admin = Admin.create(client.forAdmin());
        } catch (KafkaException failure) {
            throw unavailable(failure);
        }
    }

    public String name() {
        return name;
    }

    public Description describe() {
        TopicDescription topic =
                Objects.requireNonNull(
                        await(admin.describeTopics(List.of(name)).allTopicNames()).get(name));
        return new Description(topic.topicId().toString(), topic.partitions().size());
    }

    /** The oldest offsets that are still kept. */
    public Map<Integer, Long> beginnings(Collection<Integer> partitions) {
        return offsets(partitions, OffsetSpec.earliest(), client.isolation());
    }

    /** The offsets up to which a consumer can read now. */
    public Map<Integer, Long> ends(Collection<Integer> partitions) {
        return offsets(partitions, OffsetSpec.latest(), client.isolation());
    }

    /** The offsets of the first messages from a time on, or else the ends. */
    public Map<Integer, Long> at(Collection<Integer> partitions, long millis) {
        // In this order, or a message that comes in between would be passed over.
        Map<Integer, Long> offsets = ends(partitions);
        offsets(partitions, OffsetSpec.forTimestamp(millis), client.isolation())
                .forEach(
                        (partition, offset) -> {
                            if (offset >= 0) {
                                offsets.put(partition, offset);
                            }
                        });
        return offsets;
    }

    /** Fails unless reading can go on from each of these offsets. */
    public void checkHas(Map<Integer, Long> offsets) {
        Map<Integer, Long> firsts = beginnings(offsets.keySet());
        Map<Integer, Long> ends =
                offsets(offsets.keySet(), OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
        offsets.forEach(
                (partition, offset) -> {
                    long first = Objects.requireNonNull(firsts.get(partition));
                    long end = Objects.requireNonNull(ends.get(partition));
                    if (offset < first || offset > end) {
                        throw new UserError(
                                ("Offset out of range: the job is at offset %d of partition %d, but"
                                                + " the topic '%s' begins there at %d and ends at %d."
                                                + " Give other kafka_offsets with ALTER ROUTINE LOAD, then RESUME.")
                                        .formatted(offset, partition, name, first, end));
                    }
                });
    }

    /** Shows offsets to the tools that watch a consumer group. Nothing depends on the outcome. */
    public void publish(String group, Map<Integer, Long> offsets) {
        admin.alterConsumerGroupOffsets(
                group,
                offsets.entrySet().stream()
                        .collect(
                                Collectors.toMap(
                                        at -> new TopicPartition(name, at.getKey()),
                                        at -> new OffsetAndMetadata(at.getValue()))));
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private Map<Integer, Long> offsets(
            Collection<Integer> partitions, OffsetSpec spec, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> asked =
                partitions.stream()
                        .collect(Collectors.toMap(at -> new TopicPartition(name, at), at -> spec));
        Map<Integer, Long> offsets = new TreeMap<>();
        await(admin.listOffsets(asked, new ListOffsetsOptions(isolation)).all())
                .forEach((at, found) -> offsets.put(at.partition(), found.offset()));
        return offsets;
    }

    private <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException failure) {
            throw unavailable(Objects.requireNonNullElse(failure.getCause(), failure));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Unavailable("The wait for Kafka was interrupted.");
        }
    }

    private Unavailable unavailable(Throwable failure) {
        if (failure instanceof UnknownTopicOrPartitionException) {
            return new Unavailable(
                    "Kafka at %s has no topic '%s'. Create it, or check kafka_topic."
                            .formatted(client.brokers(), name));
        }
        return new Unavailable(
                failure instanceof TimeoutException
                        ? "Kafka at %s does not answer. Check the brokers, kafka_broker_list and property.security.protocol."
                                .formatted(client.brokers())
                        : "Cannot read the topic '%s' at %s: %s"
                                .formatted(name, client.brokers(), client.explain(failure)));
    }
}
