package dev.mullion.runtime.window;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;

/** Settings of the window operator. None of them changes a result. */
public final class WindowOptions {
    public static final ConfigOption<MemorySize> BUFFER_SIZE =
            ConfigOptions.key("mullion.window.buffer-size")
                    .memoryType()
                    .defaultValue(MemorySize.MAX_VALUE)
                    .withDescription(
                            "The most managed memory that one stage uses on a worker before it spills.");

    public static final ConfigOption<MemorySize> SORT_SIZE =
            ConfigOptions.key("mullion.window.sort-size")
                    .memoryType()
                    .noDefaultValue()
                    .withDescription(
                            "The most heap that a worker sorts and evaluates at once; larger partitions are split."
                                    + " By default between 8 and 64 MB, by the size of the heap.");

    public static final ConfigOption<Boolean> SHARE_PARTITIONS =
            enabled("share-partitions", "Spread a very large partition over all workers.");

    public static final ConfigOption<Boolean> PEEK_AT_KEYS =
            enabled(
                    "peek-at-keys",
                    "Leave out the stages that spread a partition if a look at the table shows no hot key.");

    public static final ConfigOption<Boolean> SHARE_SORTS =
            enabled(
                    "share-sorts",
                    "Evaluate windows that have the same keys after one shuffle and one sort.");

    public static final ConfigOption<Boolean> PRUNE_TOP_ROWS =
            enabled(
                    "prune-top-rows",
                    "Drop rows before the shuffle when only the first N of each partition are kept.");

    public static final ConfigOption<Boolean> PUSH_DOWN =
            enabled(
                    "push-down",
                    "Move filters on partition keys, and the dropping of columns, below a window.");

    public static final ConfigOption<Boolean> READ_BLOCKS =
            enabled(
                    "read-blocks",
                    "Take column blocks straight from a scan or another window, rather than rows.");

    private static final long MIN_SORT_BYTES = 8 << 20;
    private static final long MAX_SORT_BYTES = 64 << 20;

    /** A worker's stages may each hold a piece, and a split partition holds several. */
    private static final int HEAP_PARTS_PER_WORKER = 6;

    private WindowOptions() {}

    /**
     * {@link #SORT_SIZE}, or a size that is safe even if all workers share a heap like this one.
     */
    public static long sortBytes(ReadableConfig config, int workers) {
        long share = Runtime.getRuntime().maxMemory() / workers / HEAP_PARTS_PER_WORKER;
        return config.getOptional(SORT_SIZE)
                .map(size -> Math.min(size.getBytes(), Integer.MAX_VALUE))
                .orElse(Math.max(MIN_SORT_BYTES, Math.min(MAX_SORT_BYTES, share)));
    }

    private static ConfigOption<Boolean> enabled(String name, String description) {
        return ConfigOptions.key("mullion.window." + name)
                .booleanType()
                .defaultValue(true)
                .withDescription(description);
    }
}
