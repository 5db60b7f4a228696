package dev.mullion.sql.join;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;

/** Settings of joins. None of them changes a result. */
public final class JoinOptions {
    public static final ConfigOption<Boolean> BLOCKS =
            ConfigOptions.key("mullion.join.blocks")
                    .booleanType()
                    .defaultValue(true)
                    .withDescription(
                            "Whether joins with an equality run on column blocks, or as Flink's.");

    public static final ConfigOption<Boolean> DISABLE_COLOCATE =
            ConfigOptions.key("mullion.join.disable-colocate")
                    .booleanType()
                    .defaultValue(false)
                    .withDescription(
                            "Whether joins, groupings and windows move rows that already lie together.");

    public static final ConfigOption<MemorySize> TABLE_SIZE =
            ConfigOptions.key("mullion.join.table-size")
                    .memoryType()
                    .noDefaultValue()
                    .withDescription(
                            "The heap that the hash tables of one task may take on a worker."
                                    + " By default between 8 and 256 MB, by the size of the heap.");

    public static final ConfigOption<MemorySize> BUFFER_SIZE =
            ConfigOptions.key("mullion.join.buffer-size")
                    .memoryType()
                    .defaultValue(MemorySize.MAX_VALUE)
                    .withDescription(
                            "The most managed memory that one task of joins uses on a worker before it spills.");

    private static final long MIN_TABLE_BYTES = 8 << 20;
    private static final long MAX_TABLE_BYTES = 256 << 20;

    /** Other joins, groupings and windows of the query may run at the same time. */
    private static final int HEAP_PARTS_PER_WORKER = 4;

    private JoinOptions() {}

    /**
     * {@link #TABLE_SIZE}, or a size that is safe even if all workers share a heap like this one.
     */
    static long tableBytes(ReadableConfig config, int workers) {
        long share = Runtime.getRuntime().maxMemory() / workers / HEAP_PARTS_PER_WORKER;
        return config.getOptional(TABLE_SIZE)
                .map(MemorySize::getBytes)
                .orElse(Math.max(MIN_TABLE_BYTES, Math.min(MAX_TABLE_BYTES, share)));
    }
}
