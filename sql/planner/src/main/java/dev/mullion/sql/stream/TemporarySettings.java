package dev.mullion.sql.stream;

import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableConfig;

/** Flink's planner reads all its switches from the session, where ours must not stay. */
public final class TemporarySettings {
    private TemporarySettings() {}

    public static <V, T> T with(
            TableConfig session, ConfigOption<V> option, V value, Supplier<T> work) {
        Configuration settings = session.getConfiguration();
        Optional<V> before = settings.getOptional(option);
        settings.set(option, value);
        try {
            return work.get();
        } finally {
            settings.removeConfig(option);
            before.ifPresent(old -> settings.set(option, old));
        }
    }
}
