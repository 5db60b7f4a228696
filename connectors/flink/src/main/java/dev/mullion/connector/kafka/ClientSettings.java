package dev.mullion.connector.kafka;

import static org.apache.kafka.clients.CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG;
import static org.apache.kafka.clients.CommonClientConfigs.CLIENT_ID_CONFIG;
import static org.apache.kafka.clients.CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG;
import static org.apache.kafka.clients.CommonClientConfigs.GROUP_ID_CONFIG;
import static org.apache.kafka.clients.CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG;
import static org.apache.kafka.common.config.SaslConfigs.SASL_JAAS_CONFIG;
import static org.apache.kafka.common.config.SaslConfigs.SASL_MECHANISM;

import dev.mullion.columnar.UserError;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * What a job tells Kafka's clients.
 *
 * @param given the user's properties, without their prefix
 */
public record ClientSettings(String brokers, Map<String, String> given) implements Serializable {
    /** Names of librdkafka, which Doris uses, that have a counterpart in Kafka's Java client. */
    static final String USER = "sasl.username";

    static final String PASSWORD = "sasl.password";
    static final String MECHANISMS = "sasl.mechanisms";

    /** Offsets are kept in the table, and a gap in them must never be passed over. */
    private static final Map<String, String> FIXED =
            Map.of(
                    ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG,
                    ByteArrayDeserializer.class.getName(),
                    ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG,
                    ByteArrayDeserializer.class.getName(),
                    ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG,
                    "false",
                    ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                    "none",
                    ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
                    "false");

    private static final Map<String, String> DEFAULTS =
            Map.of(
                    ConsumerConfig.ISOLATION_LEVEL_CONFIG,
                    "read_committed",
                    ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                    "8192",
                    ConsumerConfig.RECEIVE_BUFFER_CONFIG,
                    "-1",
                    ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
                    String.valueOf(8 << 20),
                    ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG,
                    "false",
                    ConsumerConfig.METRIC_REPORTER_CLASSES_CONFIG,
                    "",
                    DEFAULT_API_TIMEOUT_MS_CONFIG,
                    "10000",
                    CLIENT_ID_CONFIG,
                    "mullion");

    /** Fails on a value that Kafka's client would not take. Returns warnings. */
    public List<String> check() {
        ClientRules.checkJaas(this);
        if (given.containsKey(USER) != given.containsKey(PASSWORD)) {
            throw new UserError("Give both property.%s and property.%s.".formatted(USER, PASSWORD));
        }
        try {
            ConsumerConfig.configDef().parse(forConsumer(0));
        } catch (KafkaException invalid) {
            throw new UserError("Kafka's client refuses a property. " + explain(invalid));
        }
        List<String> warnings = new ArrayList<>();
        for (String name : given.keySet()) {
            if (FIXED.containsKey(name) || name.equals(BOOTSTRAP_SERVERS_CONFIG)) {
                warnings.add(
                        "property.%s has no effect: the job sets it by itself.".formatted(name));
            } else if (!ConsumerConfig.configNames().contains(name)
                    && !Set.of(USER, PASSWORD, MECHANISMS).contains(name)) {
                warnings.add("Kafka's Java client does not know property.%s.".formatted(name));
            }
        }
        return warnings;
    }

    /** The same, for a statement that would rather have no answer than wait for long. */
    public ClientSettings waitingAtMost(Duration limit) {
        Map<String, String> hurried = new TreeMap<>(given);
        hurried.put(DEFAULT_API_TIMEOUT_MS_CONFIG, String.valueOf(limit.toMillis()));
        return new ClientSettings(brokers, hurried);
    }

    public Optional<String> group() {
        return Optional.ofNullable(given.get(GROUP_ID_CONFIG));
    }

    /** The cause of a failure, without any secret that it may quote. */
    public String explain(Throwable failure) {
        Throwable root = ExceptionUtils.getRootCause(failure);
        return ClientRules.withoutSecrets(
                root instanceof KafkaException
                        ? String.valueOf(root.getMessage())
                        : root.toString(),
                given);
    }

    /** It leaves out the secrets. */
    @Override
    public String toString() {
        return brokers;
    }

    IsolationLevel isolation() {
        return IsolationLevel.valueOf(
                all().getProperty(ConsumerConfig.ISOLATION_LEVEL_CONFIG)
                        .strip()
                        .toUpperCase(Locale.ROOT));
    }

    Properties forConsumer(int worker) {
        Properties all = all();
        all.putAll(FIXED);
        all.remove(GROUP_ID_CONFIG);
        all.put(CLIENT_ID_CONFIG, all.getProperty(CLIENT_ID_CONFIG) + "-" + worker);
        return all;
    }

    Properties forAdmin() {
        Properties all = all();
        all.keySet()
                .removeIf(
                        name ->
                                ConsumerConfig.configNames().contains(name)
                                        && !AdminClientConfig.configNames().contains(name));
        // The admin client refuses to wait longer for one request than for the whole call.
        all.put(REQUEST_TIMEOUT_MS_CONFIG, all.getProperty(DEFAULT_API_TIMEOUT_MS_CONFIG));
        return all;
    }

    Properties all() {
        Properties all = new Properties();
        all.putAll(DEFAULTS);
        all.putAll(given);
        all.put(BOOTSTRAP_SERVERS_CONFIG, brokers);
        Object mechanism = all.remove(MECHANISMS);
        if (mechanism != null) {
            all.putIfAbsent(SASL_MECHANISM, mechanism);
        }
        Object user = all.remove(USER);
        Object password = all.remove(PASSWORD);
        if (user != null && password != null) {
            all.putIfAbsent(SASL_MECHANISM, "PLAIN");
            boolean scram = all.getProperty(SASL_MECHANISM).startsWith("SCRAM");
            all.putIfAbsent(
                    SASL_JAAS_CONFIG,
                    "%s required username=%s password=%s;"
                            .formatted(
                                    (scram ? ScramLoginModule.class : PlainLoginModule.class)
                                            .getName(),
                                    quoted(user),
                                    quoted(password)));
        }
        return all;
    }

    private static String quoted(Object text) {
        return '"'
                + text.toString()
                        .replaceAll("[\\\\\"]", "\\\\$0")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}
