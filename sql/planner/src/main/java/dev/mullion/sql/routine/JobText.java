package dev.mullion.sql.routine;

import dev.mullion.sql.grammar.MullionParser.DeleteOnContext;
import dev.mullion.sql.grammar.MullionParser.LoadColumnsContext;
import dev.mullion.sql.grammar.MullionParser.LoadOrderContext;
import dev.mullion.sql.grammar.MullionParser.LoadPartitionsContext;
import dev.mullion.sql.grammar.MullionParser.LoadWhereContext;
import dev.mullion.sql.grammar.MullionParser.PrecedingFilterContext;
import dev.mullion.sql.grammar.MullionParser.RoutineClauseContext;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.SqlStrings;
import dev.mullion.sql.parse.SqlText;
import dev.mullion.sql.statement.ClauseValues;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.routine.RoutineJob;
import dev.mullion.store.routine.RoutineJob.Definition;
import dev.mullion.store.routine.RoutineJob.Source;
import dev.mullion.store.routine.Starts.Start;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A job's definition in words, without its secrets. */
final class JobText {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");

    private JobText() {}

    /** The column JobProperties, in which a star stands for a clause that is not there. */
    static Map<String, String> properties(Definition job) {
        Clauses clauses = new Clauses(job.clauses());
        Map<String, String> shown = new LinkedHashMap<>();
        shown.put(
                "partitions",
                part(
                        clauses,
                        LoadPartitionsContext.class,
                        only -> commas(ClauseValues.partitions(only))));
        shown.put(
                "columnToColumnExpr",
                part(
                        clauses,
                        LoadColumnsContext.class,
                        list -> commas(list.mappedColumn().stream().map(SqlText::of).toList())));
        shown.put(
                "precedingFilter",
                part(clauses, PrecedingFilterContext.class, it -> SqlText.of(it.expression())));
        shown.put(
                "whereExpr",
                part(clauses, LoadWhereContext.class, it -> SqlText.of(it.expression())));
        shown.put("merge_type", job.mergeType());
        shown.put(
                "delete", part(clauses, DeleteOnContext.class, it -> SqlText.of(it.expression())));
        shown.put(
                "sequence_col",
                part(clauses, LoadOrderContext.class, it -> Names.of(it.identifier())));
        shown.put("column_separator", CompiledJob.separator(clauses));
        shown.putAll(new JobProperties(job.properties()).all());
        return shown;
    }

    /**
     * @param offsets the next to read; none if the job has not reached Kafka yet
     */
    static String create(RoutineJob job, TableName table, Map<Integer, Long> offsets) {
        Definition definition = job.definition();
        StringJoiner text = new StringJoiner("\n");
        text.add(
                "CREATE ROUTINE LOAD %s ON %s"
                        .formatted(Names.quote(job.name()), Names.quote(table.name())));
        text.add("WITH " + definition.mergeType());
        if (!definition.clauses().isEmpty()) {
            text.add(String.join(",\n", definition.clauses()));
        }
        text.add("PROPERTIES " + list(definition.properties()));
        text.add("FROM KAFKA " + list(source(definition, offsets)));
        if (!definition.comment().isEmpty()) {
            text.add("COMMENT " + SqlStrings.quote(definition.comment()));
        }
        return text.toString();
    }

    static String commas(Collection<?> items) {
        return items.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    private static Map<String, String> source(Definition job, Map<Integer, Long> offsets) {
        Source source = job.source();
        ZoneId zone = new JobProperties(job.properties()).zone();
        Map<String, String> shown = new LinkedHashMap<>();
        shown.put(SourceProperties.BROKERS, source.brokers());
        shown.put(SourceProperties.TOPIC, source.topic());
        Map<Integer, Object> starts = new TreeMap<>(offsets);
        if (starts.isEmpty()) {
            Start others = source.starts().others();
            for (int partition : source.partitions()) {
                starts.put(
                        partition,
                        start(source.starts().listed().getOrDefault(partition, others), zone));
            }
            shown.put(SourceProperties.DEFAULT_OFFSETS, start(others, zone));
        }
        if (!starts.isEmpty()) {
            shown.put(SourceProperties.PARTITIONS, commas(starts.keySet()));
            shown.put(SourceProperties.OFFSETS, commas(starts.values()));
        }
        SourceProperties.shownClient(source)
                .forEach((name, value) -> shown.put(SourceProperties.CLIENT_PREFIX + name, value));
        return shown;
    }

    private static String start(Start start, ZoneId zone) {
        return switch (start.kind()) {
            case OFFSET -> Long.toString(start.value());
            case BEGINNING, END -> "OFFSET_" + start.kind();
            case TIME -> TIME.format(Instant.ofEpochMilli(start.value()).atZone(zone));
        };
    }

    private static String list(Map<String, String> properties) {
        return properties.entrySet().stream()
                .map(
                        it ->
                                SqlStrings.quote(it.getKey(), '"')
                                        + " = "
                                        + SqlStrings.quote(it.getValue(), '"'))
                .collect(Collectors.joining(",\n  ", "(\n  ", "\n)"));
    }

    private static <T extends RoutineClauseContext> String part(
            Clauses clauses, Class<T> kind, Function<T, String> text) {
        return clauses.find(kind).map(text).orElse("*");
    }
}
