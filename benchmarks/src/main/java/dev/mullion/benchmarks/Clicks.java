package dev.mullion.benchmarks;

import dev.mullion.connector.broker.KafkaBroker;
import java.time.Duration;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A topic of page views, which are dealt out to its partitions in turn, and their totals. */
final class Clicks implements AutoCloseable {
    static final int PARTITIONS = 4;
    static final String KEY = "shard, visited, page";
    static final String TABLE =
            "(shard INT, visited DATE, page VARCHAR(20), hits BIGINT SUM, millis BIGINT SUM, newest BIGINT MAX)"
                    + " AGGREGATE KEY ("
                    + KEY
                    + ") DISTRIBUTED BY HASH (page) BUCKETS 2";
    static final String TOTALS = "SELECT sum(hits), sum(millis), max(newest) FROM ";

    private static final int DAYS = 5;
    private static final int PAGES = 5000;

    final String topic;
    final String format;
    private final KafkaBroker broker;
    private final KafkaProducer<String, String> producer;
    private final SplittableRandom random = new SplittableRandom(1);
    private long sent;
    private long millis;

    /**
     * @param format json or csv
     */
    Clicks(KafkaBroker broker, String topic, String format) {
        this.broker = broker;
        this.topic = topic;
        this.format = format;
        broker.createTopic(topic, PARTITIONS);
        producer = broker.producer(Map.of("batch.size", 1 << 17, "linger.ms", 5));
    }

    long sent() {
        return sent;
    }

    /** Returns once the broker has them. The first click of all has the serial number 1. */
    void send(long count) {
        for (long left = count; left > 0; left--) {
            int shard = (int) (sent++ % PARTITIONS);
            String day = "2031-03-0" + (1 + random.nextInt(DAYS));
            String page = "/page/" + random.nextInt(PAGES);
            int took = random.nextInt(10_000);
            millis += took;
            String text =
                    format.equals("csv")
                            ? shard + "," + day + "," + page + "," + took + "," + sent
                            : "{\"shard\":"
                                    + shard
                                    + ",\"visited\":\""
                                    + day
                                    + "\",\"page\":\""
                                    + page
                                    + "\",\"millis\":"
                                    + took
                                    + ",\"serial\":"
                                    + sent
                                    + "}";
            var unused = producer.send(new ProducerRecord<>(topic, shard, null, text));
        }
        producer.flush();
    }

    Checksum totals() {
        return Checksum.of(sent, millis, sent);
    }

    /** Starts a job with the name of its table, and shows its offsets in a group of that name. */
    void loadInto(Engine mullion, String table) throws Exception {
        mullion.execute(
                """
                CREATE ROUTINE LOAD %s ON %1$s COLUMNS TERMINATED BY ',',
                COLUMNS (shard, visited, page, millis, serial, hits = 1, newest = serial)
                PROPERTIES ('format' = '%s', 'max_batch_interval' = '1')
                FROM KAFKA ('kafka_broker_list' = '%s', 'kafka_topic' = '%s', 'property.group.id' = '%1$s',
                  'property.kafka_default_offsets' = 'OFFSET_BEGINNING')"""
                        .formatted(table, format, broker.address(), topic));
    }

    /**
     * Waits until a job has committed all clicks. It asks Kafka, since queries would slow the job.
     */
    void awaitLoaded(String table) throws InterruptedException {
        long deadline = System.nanoTime() + Duration.ofMinutes(10).toNanos();
        while (committed(table) < sent) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("The Routine Load " + table + " has stalled.");
            }
            Thread.sleep(50);
        }
    }

    @Override
    public void close() {
        producer.close();
    }

    private long committed(String group) {
        return KafkaBroker.get(
                        broker.admin()
                                .listConsumerGroupOffsets(group)
                                .partitionsToOffsetAndMetadata())
                .values()
                .stream()
                .mapToLong(offset -> offset.offset())
                .sum();
    }
}
