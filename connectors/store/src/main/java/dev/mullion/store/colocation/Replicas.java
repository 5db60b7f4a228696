package dev.mullion.store.colocation;

import dev.mullion.columnar.UserError;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The replicas that a table declares. Mullion keeps one copy whatever they are.
 *
 * @param allocation as Doris prints it, such as {@code tag.location.default: 3}
 */
public record Replicas(int count, String allocation) {
    public static final String COUNT = "replication_num";
    public static final String ALLOCATION = "replication_allocation";

    private static final Pattern TAG = Pattern.compile("\\s*([^:\\s]+)\\s*:\\s*(\\d{1,4})\\s*");

    public static Replicas of(Map<String, String> properties) {
        return declared(properties, "").orElseGet(() -> parse("tag.location.default: 1"));
    }

    /** What the properties with this prefix declare, if they do. */
    public static Optional<Replicas> declared(Map<String, String> properties, String prefix) {
        return Optional.ofNullable(properties.get(prefix + ALLOCATION))
                .or(
                        () ->
                                Optional.ofNullable(properties.get(prefix + COUNT))
                                        .map(count -> "tag.location.default: " + count))
                .map(Replicas::parse);
    }

    private static Replicas parse(String allocation) {
        Map<String, Integer> tags = new TreeMap<>();
        for (String part : allocation.split(",", -1)) {
            Matcher tag = TAG.matcher(part);
            if (!tag.matches()) {
                throw new UserError(
                        "Invalid replication allocation '%s'. Write it as 'tag.location.default: 3'."
                                .formatted(allocation));
            }
            tags.put(tag.group(1), Integer.parseInt(tag.group(2)));
        }
        return new Replicas(
                tags.values().stream().mapToInt(Integer::intValue).sum(),
                tags.entrySet().stream()
                        .map(tag -> tag.getKey() + ": " + tag.getValue())
                        .collect(Collectors.joining(", ")));
    }
}
