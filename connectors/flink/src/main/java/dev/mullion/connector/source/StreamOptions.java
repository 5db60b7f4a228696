package dev.mullion.connector.source;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

/** How a streaming query reads stored tables. */
public final class StreamOptions {
    public static final ConfigOption<Boolean> FOLLOW =
            ConfigOptions.key("mullion.variable.stream_follow")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription("Whether a table's current rows are followed by its changes.");

    public static final ConfigOption<Boolean> DELETES =
            ConfigOptions.key("mullion.variable.stream_deletes")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription(
                            "Whether the stream of a DUPLICATE KEY table can take rows back, and so is not append-only.");

    private StreamOptions() {}
}
