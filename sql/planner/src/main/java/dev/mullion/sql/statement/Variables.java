package dev.mullion.sql.statement;

import static dev.mullion.sql.statement.Variable.require;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.source.StreamOptions;
import dev.mullion.sql.dialect.DialectFunctions;
import dev.mullion.sql.dialect.ShownObjects;
import dev.mullion.sql.index.IndexRewrite;
import dev.mullion.sql.join.JoinOptions;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Suggestions;
import dev.mullion.sql.statement.definition.Constraints;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.jspecify.annotations.Nullable;

/** The system variables, and the values of {@code @name} and {@code @@name}. */
public final class Variables {
    /** Seconds; 0 for no limit. */
    public static final ConfigOption<Integer> QUERY_TIMEOUT =
            Variable.key("query_timeout").intType().defaultValue(0);

    static final ConfigOption<Boolean> INSERT_STRICT =
            Variable.key("enable_insert_strict").booleanType().defaultValue(true);

    static final ConfigOption<Double> INSERT_MAX_FILTER_RATIO =
            Variable.key("insert_max_filter_ratio").doubleType().defaultValue(1.0);

    public static final ConfigOption<Boolean> PARTIAL_UPDATE =
            Variable.key("enable_unique_key_partial_update").booleanType().defaultValue(false);

    /** The most workers that a session may ask for. */
    public static final ConfigOption<Integer> MAX_WORKERS =
            ConfigOptions.key("mullion.max-workers").intType().defaultValue(1024);

    private static final ConfigOption<Boolean> UNIQUE_CHECKS =
            Variable.key("unique_checks").booleanType().defaultValue(true);
    private static final ConfigOption<Boolean> FOREIGN_KEY_CHECKS =
            Variable.key("foreign_key_checks").booleanType().defaultValue(true);

    private static final String LOCAL_ZONE = TableConfigOptions.LOCAL_TIME_ZONE.defaultValue();

    /** The modes that ask for what Mullion does anyway, or for more leniency than it needs. */
    private static final Pattern HARMLESS_MODE =
            Pattern.compile(
                    "(?i)|STRICT_(TRANS|ALL)_TABLES|ONLY_FULL_GROUP_BY|NO_ZERO_(IN_)?DATE|TRADITIONAL|NO_ENGINE_SUBSTITUTION"
                            + "|ERROR_FOR_DIVISION_BY_ZERO|NO_AUTO_VALUE_ON_ZERO|IGNORE_SPACE|NO_UNSIGNED_SUBTRACTION|NO_AUTO_CREATE_USER");

    private static final Map<String, Variable> ALL =
            new TreeMap<>(
                    Stream.of(effective(), forCompatibility(), ClientVariables.all())
                            .flatMap(group -> group)
                            .collect(Collectors.toMap(Variable::name, variable -> variable)));

    private Variables() {}

    /**
     * @param name with its at signs
     * @return a String, Long, BigDecimal, Double, Boolean, LocalDate or LocalDateTime
     */
    public static @Nullable Object value(TableConfig config, String name) {
        return name.startsWith("@@")
                ? named(name.substring(2)).read().apply(config)
                : UserVariables.value(config, name.substring(1));
    }

    public static Constraints constraints(TableConfig config) {
        return new Constraints(config.get(UNIQUE_CHECKS), config.get(FOREIGN_KEY_CHECKS));
    }

    public static Collection<Variable> all() {
        return ALL.values();
    }

    public static Variable named(String written) {
        String name = Names.fold(written).replaceFirst("^(session|global|local)\\.", "");
        Variable variable = ALL.get(name);
        if (variable == null) {
            String suggestion = Suggestions.didYouMean(name, ALL.keySet());
            throw new UserError(
                    "Unknown system variable '%s'.%s"
                            .formatted(
                                    written,
                                    suggestion.isEmpty()
                                            ? " SHOW VARIABLES lists them."
                                            : suggestion));
        }
        return variable;
    }

    private static Stream<Variable> effective() {
        return Stream.of(
                workers("parallel_pipeline_task_num"),
                workers("parallel_fragment_exec_instance_num"),
                workers("max_parallel_degree"),
                new Variable(
                        "time_zone",
                        TableConfigOptions.LOCAL_TIME_ZONE,
                        config -> {
                            String zone = config.get(TableConfigOptions.LOCAL_TIME_ZONE);
                            return zone.equals(LOCAL_ZONE)
                                    ? "SYSTEM"
                                    : zone.replaceFirst("^GMT(?=[-+])", "");
                        },
                        Variables::zone),
                new Variable(
                        "exec_mem_limit",
                        TaskManagerOptions.MANAGED_MEMORY_SIZE,
                        config ->
                                config.getOptional(TaskManagerOptions.MANAGED_MEMORY_SIZE)
                                        .map(MemorySize::getBytes)
                                        .orElse(0L),
                        Variables::memory),
                new Variable(
                        "query_timeout",
                        QUERY_TIMEOUT,
                        config -> (long) config.get(QUERY_TIMEOUT),
                        Variable.wholeNumber(0, Integer.MAX_VALUE)),
                Variable.flag("enable_insert_strict", INSERT_STRICT),
                Variable.flag("stream_follow", StreamOptions.FOLLOW),
                Variable.flag("stream_deletes", StreamOptions.DELETES),
                Variable.flag("disable_colocate_plan", JoinOptions.DISABLE_COLOCATE),
                Variable.flag("disable_join_reorder", JoinOptions.DISABLE_REORDER),
                Variable.flag("enable_unique_key_partial_update", PARTIAL_UPDATE),
                Variable.flag("enable_materialized_view_rewrite", IndexRewrite.ENABLED),
                Variable.flag("unique_checks", UNIQUE_CHECKS),
                Variable.flag("foreign_key_checks", FOREIGN_KEY_CHECKS),
                Variable.flag("return_object_data_as_binary", ShownObjects.AS_BINARY),
                Variable.flag("enable_strict_cast", DialectFunctions.STRICT_CAST),
                new Variable(
                        "insert_max_filter_ratio",
                        INSERT_MAX_FILTER_RATIO,
                        config -> config.get(INSERT_MAX_FILTER_RATIO),
                        text ->
                                require(
                                        text,
                                        text.matches("0(\\.\\d+)?|1(\\.0+)?"),
                                        "Give a number from 0 to 1.")));
    }

    /** What dumps, drivers and Doris scripts set or read as a matter of course. */
    private static Stream<Variable> forCompatibility() {
        Stream<Variable> characterSets =
                Stream.of("client", "connection", "database", "results", "server")
                        .map(
                                end ->
                                        Variable.text(
                                                "character_set_" + end,
                                                "utf8mb4",
                                                Variables::characterSet));
        Stream<Variable> switches =
                Stream.of(
                                "allow_partition_column_nullable",
                                "delete_without_partition",
                                "enable_auto_create_when_overwrite",
                                "sql_notes",
                                "sql_log_bin",
                                "enable_nereids_planner",
                                "enable_fallback_to_original_planner",
                                "enable_pipeline_engine",
                                "enable_pipeline_x_engine",
                                "enable_vectorized_engine",
                                "enable_spill",
                                "enable_profile",
                                "enable_sql_cache")
                        .map(name -> Variable.flag(name, !name.matches(".*_(profile|cache|bin)")));
        Stream<Variable> others =
                Stream.of(
                        Variable.text(
                                "sql_mode",
                                "ONLY_FULL_GROUP_BY,STRICT_ALL_TABLES",
                                Variables::sqlMode),
                        Variable.text("default_storage_engine", "OLAP", UnaryOperator.identity()),
                        Variable.text("gtid_purged", "", UnaryOperator.identity()),
                        Variable.fixed("collation_connection", "utf8mb4_0900_bin"),
                        Variable.fixed("lower_case_table_names", 2L),
                        Variable.fixed("system_time_zone", ZoneId.systemDefault().getId()));
        return Stream.of(characterSets, switches, others).flatMap(group -> group);
    }

    /** SET checks the value, since its limit depends on the session. */
    private static Variable workers(String name) {
        return new Variable(
                name,
                CoreOptions.DEFAULT_PARALLELISM,
                config -> (long) config.get(CoreOptions.DEFAULT_PARALLELISM),
                UnaryOperator.identity());
    }

    static String characterSet(String name) {
        return require(
                name,
                name.matches("(?i)utf8(mb[34])?|binary|null"),
                "Mullion speaks only UTF-8: use utf8mb4.");
    }

    private static String sqlMode(String modes) {
        for (String mode : modes.split(",", -1)) {
            require(
                    mode,
                    HARMLESS_MODE.matcher(mode.trim()).matches(),
                    "The mode " + mode + " is not supported.");
        }
        return modes.toUpperCase(Locale.ROOT);
    }

    private static String memory(String text) {
        boolean valid =
                text.matches("(?i)\\d{1,15} ?[kmg]?b?")
                        && MemorySize.parse(text).getMebiBytes() >= 1;
        return require(text, valid, "Give at least 1 MB, in bytes or as in '512m'.");
    }

    /** Flink writes an offset as GMT+08:00. */
    private static String zone(String text) {
        if (text.equalsIgnoreCase("SYSTEM") || text.equals(LOCAL_ZONE)) {
            return LOCAL_ZONE;
        }
        try {
            String offset =
                    text.replaceFirst("^(?:GMT|UTC)?([-+])(\\d:)", "$10$2")
                            .replaceFirst("^(GMT|UTC)(?=[-+])", "");
            if (offset.matches("[-+].*|Z")) {
                return ZoneId.ofOffset("GMT", ZoneOffset.of(offset)).getId();
            }
        } catch (DateTimeException outOfRange) {
            throw new IllegalArgumentException(
                    "Give an offset from '-18:00' to '+18:00'.", outOfRange);
        }
        Set<String> zones = ZoneId.getAvailableZoneIds();
        return zones.stream()
                .filter(text::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(
                        () ->
                                new IllegalArgumentException(
                                        "Give a zone such as 'Europe/Paris' or '+08:00'."
                                                + Suggestions.didYouMean(text, zones)));
    }
}
