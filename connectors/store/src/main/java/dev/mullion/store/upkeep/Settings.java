package dev.mullion.store.upkeep;

import dev.mullion.columnar.UserError;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Location;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.lease.Turns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The configuration file of a warehouse, with lines of {@code name = value}. It is read at each
 * use, so all processes follow a change at once.
 */
public final class Settings {
    private final Location warehouse;
    private final Location file;

    public Settings(Location warehouse) {
        this.warehouse = warehouse;
        file = warehouse.resolve("mullion.conf");
    }

    public boolean isOn(Setting setting) {
        return Boolean.parseBoolean(list().get(setting));
    }

    public long number(Setting setting) {
        return Long.parseLong(Objects.requireNonNull(list().get(setting)));
    }

    /** Every setting with its value. Fails if the file has a mistake. */
    public Map<Setting, String> list() {
        Map<Setting, String> values = new EnumMap<>(Setting.class);
        for (Setting setting : Setting.values()) {
            values.put(setting, setting.standard());
        }
        List<String> lines = lines();
        for (int number = 0; number < lines.size(); number++) {
            try {
                parse(lines.get(number))
                        .ifPresent(entry -> values.put(entry.getKey(), entry.getValue()));
            } catch (UserError e) {
                throw new UserError(
                        "In %s, line %d: %s".formatted(file, number + 1, e.getMessage()), e);
            }
        }
        return values;
    }

    /** Writes values to the file, and keeps its other lines. Rivals in any process take turns. */
    public void set(Map<String, String> values) {
        Map<Setting, String> changes = new EnumMap<>(Setting.class);
        values.forEach(
                (name, value) -> {
                    Map.Entry<Setting, String> entry = entry(name, value);
                    changes.put(entry.getKey(), entry.getValue());
                });
        try {
            file.files().mkdirs(warehouse.resolve("lease").path());
            Lease turn = new Turns(warehouse).awaitStatement();
            try (turn) {
                removeDrafts();
                List<String> lines = new ArrayList<>(lines());
                lines.removeIf(
                        line ->
                                parse(line)
                                        .filter(old -> changes.containsKey(old.getKey()))
                                        .isPresent());
                changes.forEach((setting, value) -> lines.add(setting + " = " + value));
                file.files().overwriteFileUtf8(file.path(), String.join("\n", lines) + "\n");
            }
        } catch (IOException e) {
            throw new UserError("Cannot write %s: %s.".formatted(file, FileErrors.reason(e)), e);
        }
    }

    /** Those of killed processes, since it is nobody else's turn. */
    private void removeDrafts() {
        warehouse.deleteQuietly(
                warehouse.list().stream()
                        .map(entry -> entry.getPath().getName())
                        .filter(name -> name.matches("\\.mullion\\.conf\\..*\\.tmp"))
                        .toList());
    }

    private List<String> lines() {
        return file.isFile()
                ? file.read(text -> text.replace("\uFEFF", "").lines().toList())
                : List.of();
    }

    private static Optional<Map.Entry<Setting, String>> parse(String line) {
        String[] parts = line.replaceFirst("#.*", "").split("=", 2);
        return parts[0].isBlank()
                ? Optional.empty()
                : Optional.of(entry(parts[0], parts.length > 1 ? parts[1] : ""));
    }

    private static Map.Entry<Setting, String> entry(String name, String text) {
        Setting setting =
                Arrays.stream(Setting.values())
                        .filter(known -> known.name().equalsIgnoreCase(name.strip()))
                        .findFirst()
                        .orElseThrow(
                                () ->
                                        new UserError(
                                                "Unknown setting '%s'. The settings are: %s."
                                                        .formatted(
                                                                name.strip(),
                                                                Arrays.stream(Setting.values())
                                                                        .map(Setting::toString)
                                                                        .collect(
                                                                                Collectors.joining(
                                                                                        ", ")))));
        String value = text.strip().toLowerCase(Locale.ROOT);
        if (!value.matches(setting.isSwitch() ? "true|false" : "[1-9][0-9]{0,11}")) {
            throw new UserError(
                    "The setting '%s' must be %s, not '%s'."
                            .formatted(
                                    setting,
                                    setting.isSwitch() ? "true or false" : "a whole number above 0",
                                    text.strip()));
        }
        return Map.entry(setting, value);
    }
}
