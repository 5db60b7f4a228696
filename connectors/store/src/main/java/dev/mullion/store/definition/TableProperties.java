package dev.mullion.store.definition;

import dev.mullion.columnar.UserError;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks the PROPERTIES of a table. Doris's physical hints are kept and echoed, and no more. */
public final class TableProperties {
    public static final String SEQUENCE_COLUMN = "function_column.sequence_col";
    static final String SEQUENCE_TYPE = "function_column.sequence_type";
    static final String NO_DEFAULT_KEY = "enable_duplicate_without_keys_by_default";

    private static final Set<String> COUNTS = Set.of("replication_num");
    private static final Set<String> SWITCHES =
            Set.of(
                    NO_DEFAULT_KEY,
                    "enable_unique_key_merge_on_write",
                    "enable_unique_key_skip_bitmap_column",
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

    /** Their values are checked by the code that acts on them. */
    private static final Pattern CHECKED_ELSEWHERE =
            Pattern.compile(
                    "colocate_with|dynamic_partition\\..*|partition\\.retention_count|function_column\\.sequence_(col|type)");

    private static final Pattern DATETIME = Pattern.compile("datetime(?:v2)?(?:\\((\\d)\\))?");

    private TableProperties() {}

    static void check(TableDefinition table) {
        Map<String, String> properties = table.properties();
        properties.forEach(TableProperties::check);
        for (String key : properties.keySet()) {
            if (table.model() != TableModel.UNIQUE
                    && (key.startsWith("function_column.")
                            || key.startsWith("enable_unique_key_"))) {
                throw new UserError(
                        "The property '%s' is only for UNIQUE tables. Remove it.".formatted(key));
            }
        }
        if (properties.containsKey(SEQUENCE_COLUMN) && properties.containsKey(SEQUENCE_TYPE)) {
            throw new UserError(
                    "Set either '%s' or '%s', not both.".formatted(SEQUENCE_COLUMN, SEQUENCE_TYPE));
        }
        table.sequenceColumn().map(table::storedColumn).ifPresent(TableProperties::checkSequence);
    }

    static Optional<SqlType> sequenceType(Map<String, String> properties) {
        return Optional.ofNullable(properties.get(SEQUENCE_TYPE))
                .map(TableProperties::sequenceType);
    }

    private static SqlType sequenceType(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT);
        Matcher datetime = DATETIME.matcher(name);
        if (datetime.matches()) {
            return SqlType.datetime(
                    Integer.parseInt(Objects.requireNonNullElse(datetime.group(1), "0")));
        }
        return switch (name) {
            case "tinyint" -> SqlType.TINYINT;
            case "smallint" -> SqlType.SMALLINT;
            case "int", "integer" -> SqlType.INT;
            case "bigint" -> SqlType.BIGINT;
            case "largeint" -> SqlType.decimal(SqlType.MAX_DECIMAL_PRECISION, 0);
            case "date", "datev2" -> SqlType.DATE;
            default ->
                    throw new UserError(
                            "The property '%s' must be an integer type, DATE or DATETIME, not '%s'."
                                    .formatted(SEQUENCE_TYPE, text));
        };
    }

    private static void checkSequence(ColumnDefinition column) {
        SqlType type = column.type();
        boolean whole =
                type.holdsIntegers() || (type.kind() == SqlType.Kind.DECIMAL && type.scale() == 0);
        if (!whole && type.kind() != SqlType.Kind.DATE && type.kind() != SqlType.Kind.DATETIME) {
            throw new UserError(
                    "The sequence column '%s' must be an integer, DATE or DATETIME, not a %s."
                            .formatted(column.name(), type));
        }
    }

    private static void check(String key, String value) {
        if (COUNTS.contains(key)) {
            checkValue(key, value, "[1-9][0-9]{0,3}", "a whole number above 0");
        } else if (SWITCHES.contains(key)) {
            checkValue(key, value, "(?i)true|false", "true or false");
        } else if (!CHECKED_ELSEWHERE.matcher(key).matches()
                && !HINTS.contains(key)
                && HINT_PREFIXES.stream().noneMatch(key::startsWith)) {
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
