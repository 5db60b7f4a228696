package dev.mullion.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.Session;
import dev.mullion.connector.broker.KafkaBroker;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills the server at random moments, and the broker once, while a producer sends and this process
 * reads. {@code -Droutine.kills} and {@code -Droutine.seed} lengthen and vary it.
 */
class RoutineLoadKillTest {
    private static final int KILLS = Integer.getInteger("routine.kills", 2);
    private static final long SEED = Long.getLong("routine.seed", 1);
    private static final int SHARDS = 3;
    private static final String TOTALS =
            "SELECT '%1$s' source, shard, sum(hits), sum(amount), bitmap_union_count(users)"
                    + " FROM clicks INDEX %1$s GROUP BY shard";

    private final KafkaBroker kafka = KafkaBroker.shared();
    private final String topic = UUID.randomUUID().toString();
    private final List<Shard> shards = List.of(new Shard(0), new Shard(1), new Shard(2));
    private long loaded;

    /**
     * The clicks of one partition follow from a seed, so the totals of any first ones are known.
     */
    private static final class Shard {
        final int number;
        final Random random;
        final BitSet users = new BitSet();
        long hits;
        long amount;

        Shard(int number) {
            this.number = number;
            random = new Random(SEED * SHARDS + number);
        }

        String next() {
            int user = random.nextInt(100_000);
            int spent = random.nextInt(1000);
            hits++;
            amount += spent;
            users.set(user);
            return "%d,2031-03-0%d,%d,%d,%d"
                    .formatted(number, 1 + random.nextInt(3), random.nextInt(50), user, spent);
        }

        String totalsOfFirst(long count) {
            assertThat(count).as("the rows of partition " + number).isGreaterThanOrEqualTo(hits);
            while (hits < count) {
                next();
            }
            return List.of(number, hits, amount, users.cardinality()).toString();
        }
    }

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void loadsEachMessageOnce(@TempDir Path folder) throws Exception {
        kafka.createTopic(topic, SHARDS);
        Random moments = new Random(SEED);
        AtomicBoolean sending = new AtomicBoolean(true);
        ServerProcess server = new ServerProcess(folder);
        try (Session reader = Session.open(folder.resolve("warehouse"))) {
            create(server);
            Future<Long> producer = Jdbc.inBackground(() -> produce(sending));
            for (int kill = 0; kill < KILLS; kill++) {
                // Some kills come while the server starts the job.
                if (kill == 0 || moments.nextInt(4) > 0) {
                    awaitCommit(reader);
                }
                if (kill == KILLS / 2) {
                    restartBroker(reader);
                }
                long moment = System.nanoTime() + moments.nextInt(2000) * 1_000_000L;
                var killed = server.process.onExit();
                killAt(moment, server.process);
                readUntil(reader, killed::isDone);
                server = new ServerProcess(folder);
            }
            sending.set(false);
            long sent = producer.get();
            readUntil(reader, () -> loaded >= sent);
            assertThat(loaded).isEqualTo(sent);
            assertThat(shown(reader))
                    .contains("\"loadedRows\":" + sent + ",", "{\"0\":0,\"1\":0,\"2\":0}");
        } finally {
            sending.set(false);
            server.close();
        }
    }

    private void create(ServerProcess server) throws Exception {
        try (Connection connection = server.connect("mysql?sslMode=REQUIRED")) {
            Jdbc.run(
                    connection,
                    """
                    CREATE TABLE clicks (shard INT, day DATE NOT NULL, page INT, hits BIGINT SUM,
                      amount BIGINT SUM, users BITMAP BITMAP_UNION)
                    AGGREGATE KEY (shard, day, page) AUTO PARTITION BY RANGE (date_trunc(day, 'day')) ()
                    DISTRIBUTED BY HASH (page) BUCKETS 2 ROLLUP (by_shard (shard, hits, amount, users))""",
                    """
                    CREATE ROUTINE LOAD clicks_in ON clicks COLUMNS TERMINATED BY ',',
                    COLUMNS (shard, day, page, uid, amount, hits = 1, users = to_bitmap(uid))
                    PROPERTIES ('max_batch_interval' = '1')
                    FROM KAFKA ('kafka_broker_list' = '%s', 'kafka_topic' = '%s',
                      'property.default.api.timeout.ms' = '2000')"""
                            .formatted(kafka.address(), topic));
        }
    }

    /** Returns how many clicks the broker has taken. */
    private long produce(AtomicBoolean sending) throws Exception {
        List<Shard> sources = List.of(new Shard(0), new Shard(1), new Shard(2));
        Random choice = new Random(SEED);
        long sent = 0;
        try (KafkaProducer<String, String> producer =
                kafka.producer(
                        Map.of("compression.type", "zstd", "delivery.timeout.ms", 600_000))) {
            while (sending.get()) {
                List<Future<?>> pulse = new ArrayList<>();
                for (int click = 0; click < 100; click++) {
                    Shard shard = sources.get(choice.nextInt(SHARDS));
                    pulse.add(
                            producer.send(
                                    new ProducerRecord<>(topic, shard.number, null, shard.next())));
                }
                pulse.forEach(KafkaBroker::get);
                sent += pulse.size();
                Thread.sleep(50);
            }
        }
        return sent;
    }

    private void restartBroker(Session reader) throws InterruptedException {
        kafka.kill();
        try {
            readUntil(
                    reader,
                    () ->
                            shown(reader)
                                    .contains(
                                            "does not answer. Check the brokers"
                                                    + ", kafka_broker_list and property.security.protocol. The job resumes by itself."));
        } finally {
            kafka.start();
        }
        awaitCommit(reader);
    }

    private static void killAt(long moment, Process server) {
        var unused =
                Jdbc.inBackground(
                        () -> {
                            TimeUnit.NANOSECONDS.sleep(moment - System.nanoTime());
                            return server.destroyForcibly();
                        });
    }

    private void awaitCommit(Session reader) throws InterruptedException {
        read(reader);
        long before = loaded;
        readUntil(reader, () -> loaded > before);
    }

    private void readUntil(Session reader, BooleanSupplier done) throws InterruptedException {
        long deadline =
                System.nanoTime() + TimeUnit.SECONDS.toNanos(Long.getLong("routine.wait", 180));
        for (read(reader); !done.getAsBoolean(); read(reader)) {
            assertThat(System.nanoTime() - deadline).as(() -> shown(reader)).isNegative();
            Thread.sleep(300);
        }
    }

    /** Base and rollup must both hold exactly the first clicks of each partition. */
    private void read(Session reader) {
        List<List<Object>> rows =
                reader.execute(
                                TOTALS.formatted("clicks")
                                        + " UNION ALL "
                                        + TOTALS.formatted("by_shard")
                                        + " ORDER BY shard, source")
                        .rows();
        assertThat(rows.size()).isEven();
        loaded = 0;
        for (int at = 0; at < rows.size(); at += 2) {
            List<Object> base = rows.get(at + 1).subList(1, 5);
            assertThat(rows.get(at).subList(1, 5)).as("the rollup").isEqualTo(base);
            long hits = ((Number) base.get(1)).longValue();
            assertThat(base.toString())
                    .isEqualTo(shards.get(((Number) base.get(0)).intValue()).totalsOfFirst(hits));
            loaded += hits;
        }
    }

    private static String shown(Session reader) {
        return reader.execute("SHOW ROUTINE LOAD").rows().toString();
    }
}
