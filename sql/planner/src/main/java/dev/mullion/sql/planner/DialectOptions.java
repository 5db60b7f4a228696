package dev.mullion.sql.planner;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;

/** Which SQL a session speaks. */
public final class DialectOptions {
    /** The grammar, the typing rules and the planner rules that a statement gets. */
    public enum Dialect {
        FLINK,
        MULLION
    }

    public static final ConfigOption<Dialect> DIALECT =
            ConfigOptions.key("mullion.dialect")
                    .enumType(Dialect.class)
                    .defaultValue(Dialect.FLINK)
                    .withDescription(
                            "'mullion' for MySQL-style SQL, 'flink' for Flink's own. Read for each statement.");

    private DialectOptions() {}

    public static boolean isMullion(ReadableConfig config) {
        return config.get(DIALECT) == Dialect.MULLION;
    }
}
