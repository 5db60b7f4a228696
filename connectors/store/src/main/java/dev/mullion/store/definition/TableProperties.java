package dev.mullion.store.definition;

import dev.mullion.columnar.UserError;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks the PROPERTIES of a table. Doris's physical hints are kept and echoed, and no more. */
final class TableProperties {
    static final String NO_DEFAULT_KEY = "enable_duplicate_without_keys_by_default";

    private static final Set<String> COUNTS = Set.of("replication_num");
    private static final Set<String> SWITCHES =
            Set.of(
                    NO_DEFAULT_KEY,
                    "in_memory",
                    "light_schema_change",
                    "store_row_column",
                    "disable_auto_compaction",
                    "enable_single_replica_compaction",
                    "is_being_synced",
                    "enable_mow_light_delete",
                    "skip_write_index_on_load",
                    "variant_enable_flatten_nested");
    private static final Set<String> HINTS =
            Set.of(
                    "replication_allocation",
                    "min_load_replica_num",
                    "compression",
                    "compaction_policy",
                    "estimate_partition_size",
                    "file_cache_ttl_seconds",
                    "auto_analyze_policy",
                    "inverted_index_storage_format");
    private static final List<String> HINT_PREFIXES =
            List.of(
                    "storage_",
                    "bloom_filter_",
                    "row_store_",
                    "time_series_compaction_",
                    "group_commit_",
                    "binlog.");
    private static final List<String> UNSUPPORTED_PREFIXES =
            List.of(
                    "colocate_with",
                    "dynamic_partition.",
                    "partition.retention_count",
                    "function_column.",
                    "enable_unique_key_");

    private TableProperties() {}

    static void check(Map<String, String> properties) {
        properties.forEach(TableProperties::check);
    }

    private static void check(String key, String value) {
        if (COUNTS.contains(key)) {
            checkValue(key, value, "[1-9][0-9]{0,3}", "a whole number above 0");
        } else if (SWITCHES.contains(key)) {
            checkValue(key, value, "(?i)true|false", "true or false");
        } else if (UNSUPPORTED_PREFIXES.stream().anyMatch(key::startsWith)) {
            throw new UserError("The property '%s' is not supported. Remove it.".formatted(key));
        } else if (!HINTS.contains(key) && HINT_PREFIXES.stream().noneMatch(key::startsWith)) {
            throw new UserError(
                    "Unknown property '%s'. Check its spelling, or remove it.".formatted(key));
        }
    }

    private static void checkValue(String key, String value, String pattern, String expected) {
        if (!value.matches(pattern)) {
            throw new UserError(
                    "The property '%s' must be %s, not '%s'.".formatted(key, expected, value));
        }
    }
}
