package dev.mullion.connector.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** A real Kafka broker in a JVM of its own, which listens on loopback only. */
public final class KafkaBroker implements AutoCloseable {
    /** The one account of {@link #saslAddress}. */
    public static final String USER = "loader";

    public static final String PASSWORD = "made-up-password";

    private static final int ATTEMPTS = 600;
    private static @Nullable KafkaBroker shared;

    private final Path folder;
    private final Path settings;
    private final int[] ports = freePorts(3);
    private final Admin admin;
    private Process process;

    public KafkaBroker() {
        try {
            folder = Files.createTempDirectory("kafka-broker-");
            settings = Files.writeString(folder.resolve("server.properties"), settings());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Process format =
                java(
                        "kafka.tools.StorageTool",
                        "format",
                        "--cluster-id=" + Uuid.randomUuid(),
                        "--config=" + settings);
        if (format.onExit().join().exitValue() != 0) {
            throw new IllegalStateException("The broker's folder was not formatted. See " + folder);
        }
        process = java(BrokerMain.class.getName(), settings.toString());
        admin = Admin.create(Map.of("bootstrap.servers", address()));
        awaitReady();
    }

    /** One broker for all tests of this process, which must each use topics of their own. */
    public static synchronized KafkaBroker shared() {
        if (shared == null) {
            shared = new KafkaBroker();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    public String address() {
        return "127.0.0.1:" + ports[0];
    }

    /** Takes SASL_PLAINTEXT with the mechanism PLAIN. */
    public String saslAddress() {
        return "127.0.0.1:" + ports[1];
    }

    /** It stays open as long as the broker. */
    public Admin admin() {
        return admin;
    }

    /** Returns once every partition takes records. */
    public void createTopic(String topic, int partitions) {
        createTopic(new NewTopic(topic, partitions, (short) 1));
    }

    public void createTopic(NewTopic topic) {
        get(admin.createTopics(List.of(topic)).all());
        awaitLeaders(topic.name(), topic.numPartitions());
    }

    public void awaitLeaders(String topic, int partitions) {
        Map<TopicPartition, OffsetSpec> ends =
                IntStream.range(0, partitions)
                        .boxed()
                        .collect(
                                Collectors.toMap(
                                        partition -> new TopicPartition(topic, partition),
                                        partition -> OffsetSpec.latest()));
        for (int attempt = 1; ; attempt++) {
            try {
                get(admin.listOffsets(ends).all());
                return;
            } catch (IllegalStateException failure) {
                if (attempt == ATTEMPTS || !(failure.getCause() instanceof RetriableException)) {
                    throw failure;
                }
                LockSupport.parkNanos(50_000_000);
            }
        }
    }

    /** The caller closes it. */
    public KafkaProducer<String, String> producer(Map<String, ?> more) {
        Map<String, Object> all = new HashMap<>(more);
        all.put("bootstrap.servers", address());
        return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
    }

    /** Returns once the broker has the messages. A null is a tombstone. */
    public void send(String topic, int partition, @Nullable String... messages) {
        try (KafkaProducer<String, String> producer = producer(Map.of())) {
            List<Future<?>> sent = new ArrayList<>();
            for (String message : messages) {
                sent.add(producer.send(new ProducerRecord<>(topic, partition, null, message)));
            }
            producer.flush();
            sent.forEach(KafkaBroker::get);
        }
    }

    /** As kill -9 does. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Starts a killed broker again, with its topics and on its ports. */
    public void start() {
        process = java(BrokerMain.class.getName(), settings.toString());
        awaitReady();
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        kill();
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for one of the Kafka clients' results. */
    public static <T> T get(Future<T> result) {
        try {
            return result.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private void awaitReady() {
        try {
            get(admin.describeCluster().nodes());
        } catch (IllegalStateException silent) {
            kill();
            throw new IllegalStateException("The broker did not start. See " + folder, silent);
        }
    }

    private String settings() {
        return """
        process.roles=broker,controller
        node.id=1
        listeners=PLAINTEXT://%s,SASL_PLAINTEXT://%s,CONTROLLER://127.0.0.1:%d
        controller.listener.names=CONTROLLER
        listener.security.protocol.map=\
        PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
        controller.quorum.voters=1@127.0.0.1:%3$d
        log.dirs=%s
        sasl.enabled.mechanisms=PLAIN
        listener.name.sasl_plaintext.plain.sasl.jaas.config=\
        org.apache.kafka.common.security.plain.PlainLoginModule required user_%s="%s";
        auto.create.topics.enable=false
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        group.initial.rebalance.delay.ms=0
        log.cleaner.backoff.ms=500
        log.cleaner.dedupe.buffer.size=4194304
        broker.heartbeat.interval.ms=500
        broker.session.timeout.ms=4000
        """
                .formatted(
                        address(), saslAddress(), ports[2], folder.resolve("data"), USER, PASSWORD);
    }

    private Process java(String... program) {
        List<String> command =
                new ArrayList<>(
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-Xmx400m",
                                "-XX:+UseSerialGC",
                                "-XX:TieredStopAtLevel=1",
                                "-Djava.io.tmpdir=" + folder));
        try (InputStream jars = KafkaBroker.class.getResourceAsStream("/kafka-broker.classpath")) {
            String libraries = new String(Objects.requireNonNull(jars).readAllBytes(), UTF_8);
            Path ours =
                    Path.of(
                            BrokerMain.class
                                    .getProtectionDomain()
                                    .getCodeSource()
                                    .getLocation()
                                    .toURI());
            command.addAll(List.of("-cp", libraries.strip() + File.pathSeparator + ours));
            command.addAll(List.of(program));
            return new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(
                            ProcessBuilder.Redirect.appendTo(folder.resolve("output").toFile()))
                    .start();
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** All are open at once, so that they differ. */
    private static int[] freePorts(int count) {
        if (count == 0) {
            return new int[0];
        }
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return IntStream.concat(
                            IntStream.of(socket.getLocalPort()), IntStream.of(freePorts(count - 1)))
                    .toArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
