package dev.mullion.connector;

import dev.mullion.columnar.UserError;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The {@code "key" = "value"} options of a table function or a load. Keys match in any case. */
public final class Arguments {
    private final String owner;
    private final Map<String, String> values = new TreeMap<>();

    public Arguments(String owner, Map<String, String> options) {
        this.owner = owner;
        options.forEach((key, value) -> values.put(key.toLowerCase(Locale.ROOT), value));
    }

    public Arguments without(Set<String> keys) {
        Arguments rest = new Arguments(owner, values);
        rest.values.keySet().removeAll(keys);
        return rest;
    }

    public void allowOnly(Set<String> known) {
        for (String key : values.keySet()) {
            if (!known.contains(key)) {
                throw new UserError(
                        "Unknown option '%s' for %s. The options are: %s."
                                .formatted(key, owner, String.join(", ", new TreeSet<>(known))));
            }
        }
    }

    public Optional<String> text(String key) {
        return Optional.ofNullable(values.get(key));
    }

    public Optional<Boolean> flag(String key) {
        return choice(key, "true", "false").map(Boolean::valueOf);
    }

    /** The value in lower case, which must be one of these. */
    public Optional<String> choice(String key, String... choices) {
        Optional<String> value = text(key).map(text -> text.toLowerCase(Locale.ROOT));
        if (value.isPresent() && !List.of(choices).contains(value.get())) {
            throw invalid(key, "one of '" + String.join("', '", choices) + "'");
        }
        return value;
    }

    public OptionalLong integer(String key) {
        try {
            return text(key).stream().map(String::strip).mapToLong(Long::parseLong).findFirst();
        } catch (NumberFormatException e) {
            throw invalid(key, "a whole number");
        }
    }

    public UserError invalid(String key, String expected) {
        return new UserError(
                "The option '%s' of %s must be %s, not '%s'."
                        .formatted(key, owner, expected, values.get(key)));
    }
}
