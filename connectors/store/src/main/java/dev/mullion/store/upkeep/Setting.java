package dev.mullion.store.upkeep;

import java.util.Locale;

/** A setting of a whole warehouse, under the name that it has in Doris. */
public enum Setting {
    CATALOG_TRASH_EXPIRE_SECOND(
            "259200", "How long dropped databases, tables and partitions can be recovered."),
    DISABLE_AUTO_COMPACTION("false", "Whether files are merged only by ADMIN COMPACT TABLE."),
    DYNAMIC_PARTITION_CHECK_INTERVAL_SECONDS(
            "600",
            "How often a running process makes its round of dynamic partitions, compaction and clean-up."),
    DYNAMIC_PARTITION_ENABLE("true", "Whether dynamic partitions are created and dropped."),
    MAX_DYNAMIC_PARTITION_NUM(
            "20000", "The most partitions that a table's dynamic properties may ask for."),
    MAX_MULTI_PARTITION_NUM(
            "4096", "The most partitions that one FROM ... TO ... INTERVAL may make.");

    private final String standard;
    private final String description;

    Setting(String standard, String description) {
        this.standard = standard;
        this.description = description;
    }

    public String description() {
        return description;
    }

    public boolean isSwitch() {
        return standard.matches("true|false");
    }

    String standard() {
        return standard;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
