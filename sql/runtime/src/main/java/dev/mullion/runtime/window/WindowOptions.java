package dev.mullion.runtime.window;

import dev.mullion.runtime.block.BlockOptions;
import org.apache.flink.configuration.ConfigOption;

/** Settings of the window operator. None of them changes a result. */
public final class WindowOptions {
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

    private WindowOptions() {}

    private static ConfigOption<Boolean> enabled(String name, String description) {
        return BlockOptions.enabled("mullion.window." + name, description);
    }
}
