package dev.mullion.sql.routine;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.kafka.Batching;
import dev.mullion.connector.message.MessageFormat;
import dev.mullion.sql.parse.Suggestions;
import dev.mullion.store.routine.Tolerance;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/** What a job's PROPERTIES say. Each getter fails on a value that it cannot use. */
final class JobProperties {
    static final String TIMEZONE = "timezone";

    private static final long MAX = 1_000_000_000_000_000L;
    private static final int BATCHES_IN_WINDOW = 10;
    private static final Map<String, String> DEFAULTS = new LinkedHashMap<>();

    /** They tune Doris's own machinery, and are kept and shown. */
    private static final Set<String> WITHOUT_EFFECT =
            Set.of(
                    "exec_mem_limit",
                    "fuzzy_parse",
                    "load_to_single_tablet",
                    "num_as_string",
                    "read_json_by_line",
                    "send_batch_parallelism",
                    "workload_group");

    static {
        DEFAULTS.put("desired_concurrent_number", "256");
        DEFAULTS.put("max_batch_interval", "10");
        DEFAULTS.put("max_batch_rows", "20000000");
        DEFAULTS.put("max_batch_size", "1073741824");
        DEFAULTS.put("max_error_number", "0");
        DEFAULTS.put("max_filter_ratio", "1.0");
        DEFAULTS.put("strict_mode", "true");
        DEFAULTS.put(TIMEZONE, "UTC");
        DEFAULTS.put("format", "csv");
        DEFAULTS.put("enclose", "");
        DEFAULTS.put("escape", "");
        DEFAULTS.put("trim_double_quotes", "false");
        DEFAULTS.put("jsonpaths", "");
        DEFAULTS.put("json_root", "");
        DEFAULTS.put("strip_outer_array", "false");
        DEFAULTS.put("partial_columns", "false");
    }

    private final Map<String, String> values = new LinkedHashMap<>(DEFAULTS);

    JobProperties(Map<String, String> given) {
        values.putAll(given);
        Set<String> known = new TreeSet<>(DEFAULTS.keySet());
        known.addAll(WITHOUT_EFFECT);
        for (String name : given.keySet()) {
            if (!known.contains(name)) {
                throw new UserError(
                        "Unknown property '%s' of a Routine Load.%s"
                                .formatted(
                                        name,
                                        name.matches("kafka_.*|property\\..*")
                                                ? " It belongs after FROM KAFKA."
                                                : Suggestions.didYouMean(name, known)));
            }
        }
        if (flag("partial_columns")) {
            throw new UserError(
                    "partial_columns is not supported. Use REPLACE_IF_NOT_NULL columns in an AGGREGATE KEY table.");
        }
    }

    /** With the defaults of those that were not given. */
    Map<String, String> all() {
        return values;
    }

    int maxWorkers() {
        return (int) Math.min(Integer.MAX_VALUE, number("desired_concurrent_number", 1));
    }

    Batching batching() {
        return new Batching(
                number("max_batch_interval", 1),
                number("max_batch_rows", 1),
                number("max_batch_size", 1));
    }

    Tolerance tolerance() {
        double ratio = NumberUtils.toDouble(text("max_filter_ratio"), -1);
        if (!(ratio >= 0 && ratio <= 1)) {
            throw invalid("max_filter_ratio", "a number from 0 to 1");
        }
        return new Tolerance(
                number("max_error_number", 0), ratio, BATCHES_IN_WINDOW * batching().rows());
    }

    boolean strict() {
        return flag("strict_mode");
    }

    ZoneId zone() {
        try {
            return ZoneId.of(text(TIMEZONE));
        } catch (DateTimeException unknown) {
            throw invalid(TIMEZONE, "a zone such as Europe/Paris or +08:00");
        }
    }

    MessageFormat format(String separator) {
        boolean stripArray = flag("strip_outer_array");
        String root = text("json_root");
        if (text("format").equalsIgnoreCase("json")) {
            return new MessageFormat.Json(paths(), root.isEmpty() ? "$" : root, stripArray);
        }
        if (!text("format").equalsIgnoreCase("csv")) {
            throw invalid("format", "csv or json");
        }
        if (stripArray || !root.isEmpty() || !paths().isEmpty()) {
            throw new UserError(
                    "jsonpaths, json_root and strip_outer_array need \"format\" = \"json\".");
        }
        String enclose = character("enclose");
        return new MessageFormat.Csv(
                separator,
                enclose.isEmpty() && flag("trim_double_quotes") ? "\"" : enclose,
                character("escape"));
    }

    private List<String> paths() {
        if (text("jsonpaths").isBlank()) {
            return List.of();
        }
        try {
            return List.of(new ObjectMapper().readValue(text("jsonpaths"), String[].class));
        } catch (IOException | NullPointerException notTexts) {
            throw invalid("jsonpaths", "a JSON array such as [\"$.id\", \"$.user.name\"]");
        }
    }

    private String character(String name) {
        if (!text(name).matches("\\p{ASCII}?")) {
            throw invalid(name, "one ASCII character");
        }
        return text(name);
    }

    private long number(String name, long least) {
        long value = NumberUtils.toLong(text(name).strip(), -1);
        if (value < least) {
            throw invalid(name, "a whole number from " + least + " on");
        }
        return Math.min(value, MAX);
    }

    private boolean flag(String name) {
        if (!text(name).matches("(?i)true|false")) {
            throw invalid(name, "true or false");
        }
        return Boolean.parseBoolean(text(name));
    }

    private String text(String name) {
        return Objects.requireNonNull(values.get(name));
    }

    private UserError invalid(String name, String wanted) {
        return new UserError("'%s' is no valid %s. Give %s.".formatted(text(name), name, wanted));
    }
}
