package dev.mullion.sql.join;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.config.ExecutionConfigOptions;

/** Settings of joins. None of them changes a result. */
public final class JoinOptions {
    public static final ConfigOption<Boolean> BLOCKS =
            ConfigOptions.key("mullion.join.blocks")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription("Whether joins run on column blocks, or as Flink's.");

    public static final ConfigOption<Boolean> DISABLE_COLOCATE =
            ConfigOptions.key("mullion.join.disable-colocate")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription(
                            "Whether joins, groupings and windows move rows that already lie together.");

    public static final ConfigOption<Boolean> DISABLE_REORDER =
            ConfigOptions.key("mullion.join.disable-reorder")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription("Whether tables are joined in the order written.");

    private JoinOptions() {}

    /** Buckets are assigned to workers by number while the query is planned. */
    static int workers(ReadableConfig config) {
        int forTables = config.get(ExecutionConfigOptions.TABLE_EXEC_RESOURCE_DEFAULT_PARALLELISM);
        return Math.max(1, forTables > 0 ? forTables : config.get(CoreOptions.DEFAULT_PARALLELISM));
    }
}
