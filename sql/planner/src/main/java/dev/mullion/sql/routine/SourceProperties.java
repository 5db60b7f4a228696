package dev.mullion.sql.routine;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.kafka.ClientRules;
import dev.mullion.connector.kafka.ClientSettings;
import dev.mullion.store.routine.RoutineJob.Source;
import dev.mullion.store.routine.Starts;
import dev.mullion.store.routine.Starts.Kind;
import dev.mullion.store.routine.Starts.Start;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What one statement says after FROM KAFKA. */
final class SourceProperties {
    static final String BROKERS = "kafka_broker_list";
    static final String TOPIC = "kafka_topic";
    static final String PARTITIONS = "kafka_partitions";
    static final String OFFSETS = "kafka_offsets";
    static final String CLIENT_PREFIX = "property.";
    static final String DEFAULT_OFFSETS = CLIENT_PREFIX + "kafka_default_offsets";

    private static final String BROKER = "(\\w+://)?([\\w.-]+|\\[[\\p{XDigit}:.]+]):\\d{1,5}";

    private final Map<String, String> given;
    private final Map<String, String> client = new TreeMap<>();
    private final ZoneId zone;
    private final Start end;

    SourceProperties(Map<String, String> properties, ZoneId zone, Instant now) {
        given = new TreeMap<>(properties);
        this.zone = zone;
        end = new Start(Kind.END, now.toEpochMilli());
        Optional.ofNullable(given.remove("kafka_default_offsets"))
                .ifPresent(offsets -> given.put(DEFAULT_OFFSETS, offsets));
        given.forEach(
                (name, value) -> {
                    if (Set.of(BROKERS, TOPIC, PARTITIONS, OFFSETS, DEFAULT_OFFSETS)
                            .contains(name)) {
                        return;
                    }
                    if (!name.startsWith(CLIENT_PREFIX)) {
                        throw new UserError(
                                "Unknown property '%s'. FROM KAFKA takes %s, %s, %s, %s and property.*."
                                        .formatted(name, BROKERS, TOPIC, PARTITIONS, OFFSETS));
                    }
                    client.put(name.substring(CLIENT_PREFIX.length()), value);
                });
    }

    static ClientSettings client(Source source) {
        return new ClientSettings(source.brokers(), source.client());
    }

    /** The client's properties as they may be shown. */
    static Map<String, String> shownClient(Source source) {
        Map<String, String> shown = new TreeMap<>(source.client());
        shown.replaceAll((name, value) -> ClientRules.isSecret(name) ? ClientRules.HIDDEN : value);
        return shown;
    }

    Source create(String owner) {
        Start others = defaultStart().orElse(end);
        return new Source(
                brokers(required(BROKERS)),
                topic(required(TOPIC)),
                partitions(),
                new Starts(0, listed(), others, null),
                checkedClient(Map.of()),
                owner);
    }

    /**
     * @param applied whether the earlier starts have taken effect
     */
    Source alter(Source old, boolean applied, String user) {
        String topic = topic(given.getOrDefault(TOPIC, old.topic()));
        boolean sameTopic = topic.equals(old.topic());
        Set<Integer> partitions = new TreeSet<>(sameTopic ? old.partitions() : List.of());
        if (!sameTopic || !partitions.isEmpty()) {
            partitions.addAll(partitions());
        }
        if (sameTopic && given.containsKey(PARTITIONS) && !given.containsKey(OFFSETS)) {
            throw new UserError("Give %s for the %s.".formatted(OFFSETS, PARTITIONS));
        }
        Starts starts = old.starts();
        if (given.containsKey(TOPIC) || given.containsKey(OFFSETS) || defaultStart().isPresent()) {
            Map<Integer, Start> listed =
                    new TreeMap<>(applied || !sameTopic ? Map.of() : starts.listed());
            listed.putAll(listed());
            Start usual = Objects.requireNonNullElse(starts.usual(), starts.others());
            Start others = starts.others();
            if (!sameTopic) {
                others = usual.kind() == Kind.END ? end : usual;
            } else if (applied) {
                others = Start.BEGINNING;
            }
            starts =
                    new Starts(
                            starts.revision() + 1,
                            listed,
                            defaultStart().orElse(others),
                            defaultStart().orElse(usual));
        }
        return new Source(
                brokers(given.getOrDefault(BROKERS, old.brokers())),
                topic,
                List.copyOf(partitions),
                starts,
                checkedClient(old.client()),
                client.isEmpty() ? old.owner() : user);
    }

    /** An empty value takes an earlier one away. */
    private Map<String, String> checkedClient(Map<String, String> earlier) {
        Map<String, String> all = new TreeMap<>(earlier);
        client.forEach(
                (name, value) -> {
                    if (value.equals(ClientRules.HIDDEN)) {
                        throw new UserError(
                                "%s only stands for a secret. Give the real value of %s."
                                        .formatted(value, CLIENT_PREFIX + name));
                    }
                    if (value.isEmpty() && earlier.containsKey(name)) {
                        all.remove(name);
                    } else {
                        all.put(name, value);
                    }
                });
        return all;
    }

    private List<Integer> partitions() {
        List<Integer> partitions =
                items(PARTITIONS).stream()
                        .map(
                                item -> {
                                    if (!item.matches("\\d{1,9}")) {
                                        throw new UserError(
                                                "'%s' is no partition. Write %s as \"0,1,2\"."
                                                        .formatted(item, PARTITIONS));
                                    }
                                    return Integer.valueOf(item);
                                })
                        .toList();
        if (Set.copyOf(partitions).size() < partitions.size()) {
            throw new UserError(PARTITIONS + " lists a partition twice.");
        }
        return partitions;
    }

    private Map<Integer, Start> listed() {
        List<Integer> partitions = partitions();
        List<String> offsets = items(OFFSETS);
        if (!offsets.isEmpty() && offsets.size() != partitions.size()) {
            throw new UserError(
                    "%s has %d entries and %s has %d. Give one offset for each partition."
                            .formatted(PARTITIONS, partitions.size(), OFFSETS, offsets.size()));
        }
        Map<Integer, Start> listed = new TreeMap<>();
        for (int at = 0; at < offsets.size(); at++) {
            listed.put(partitions.get(at), start(offsets.get(at)));
        }
        return listed;
    }

    private Optional<Start> defaultStart() {
        return Optional.ofNullable(given.get(DEFAULT_OFFSETS)).map(String::strip).map(this::start);
    }

    private Start start(String text) {
        if (text.equalsIgnoreCase("OFFSET_BEGINNING")) {
            return Start.BEGINNING;
        } else if (text.equalsIgnoreCase("OFFSET_END")) {
            return end;
        } else if (text.matches("\\d{1,18}")) {
            return new Start(Kind.OFFSET, Long.parseLong(text));
        }
        try {
            LocalDateTime time = LocalDateTime.parse(text.replace(' ', 'T'));
            return new Start(Kind.TIME, Math.max(0, time.atZone(zone).toInstant().toEpochMilli()));
        } catch (DateTimeParseException noTime) {
            throw new UserError(
                    "'%s' is no offset. Give a number, OFFSET_BEGINNING, OFFSET_END or a time such as 2031-02-28 14:05:00."
                            .formatted(text));
        }
    }

    private List<String> items(String name) {
        return split(given.get(name));
    }

    private String required(String name) {
        String value = given.get(name);
        if (value == null) {
            throw new UserError("FROM KAFKA needs the property " + name + ".");
        }
        return value;
    }

    private static String brokers(String list) {
        List<String> brokers = split(list);
        if (!brokers.stream().allMatch(broker -> broker.matches(BROKER))) {
            throw new UserError(
                    "Write %s as host:port, with commas between several.".formatted(BROKERS));
        }
        return String.join(",", brokers);
    }

    private static String topic(String name) {
        if (!name.strip().matches("[\\w.-]{1,249}")) {
            throw new UserError(
                    "'%s' is no name of a topic. Give one, of letters, digits, '.', '_' and '-'."
                            .formatted(name));
        }
        return name.strip();
    }

    private static List<String> split(@Nullable String list) {
        return list == null
                ? List.of()
                : Arrays.stream(list.split(",", -1)).map(String::strip).toList();
    }
}
