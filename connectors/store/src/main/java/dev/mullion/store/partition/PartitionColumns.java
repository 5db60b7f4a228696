package dev.mullion.store.partition;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.Bounds;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.load.LongRange;
import dev.mullion.store.partition.PartitionSpec.Value;
import dev.mullion.store.table.PartitionValues;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns tuples of a table's partition columns from text into {@link Bounds}, and back. */
public final class PartitionColumns {

    private final List<ColumnDefinition> columns;

    public PartitionColumns(TableDefinition table) {
        columns = table.partitioning().columns().stream().map(table::storedColumn).toList();
    }

    /** What follows the partition's name in CREATE TABLE; nothing for a catch-all. */
    public String clause(Bounds bounds) {
        if (bounds.ranged()) {
            return "VALUES [%s, %s)".formatted(literals(bounds.lower()), literals(bounds.upper()));
        }
        return bounds.values().isEmpty()
                ? ""
                : bounds.values().stream()
                        .map(
                                tuple ->
                                        joined(
                                                tuple.stream().map(PartitionColumns::literal),
                                                tuple.size() > 1))
                        .collect(Collectors.joining(", ", "VALUES IN (", ")"));
    }

    /** The Range cell of SHOW PARTITIONS. */
    String cell(Bounds bounds) {
        if (bounds.ranged()) {
            return "[%s..%s)".formatted(keys(texts(bounds.lower())), keys(texts(bounds.upper())));
        }
        return bounds.values().isEmpty()
                ? ""
                : bounds.values().stream()
                        .map(this::keys)
                        .collect(Collectors.joining(", ", "[", "]"));
    }

    /** Values that are left out count as the minimum. */
    List<Long> bound(List<Value> values) {
        if (values.size() > columns.size()) {
            throw wrongWidth(values);
        }
        List<Long> bound = new ArrayList<>();
        for (ColumnDefinition column : columns) {
            int at = bound.size();
            if (at >= values.size()) {
                bound.add(at > 0 && bound.get(at - 1) == Bounds.MAX ? Bounds.MAX : Bounds.MIN);
            } else if (values.get(at).max()) {
                bound.add(Bounds.MAX);
            } else {
                String text = values.get(at).text();
                if (text == null) {
                    throw new UserError(
                            "NULL cannot bound a range. It goes to the partition that has no lower bound.");
                }
                bound.add(PartitionValues.bound(column, text));
            }
        }

        return bound;
    }

    List<@Nullable String> tuple(List<Value> values) {
        if (values.size() != columns.size()) {
            throw wrongWidth(values);
        }
        List<@Nullable String> tuple = new ArrayList<>();
        for (Value value : values) {
            if (value.max()) {
                throw new UserError(
                        "MAXVALUE cannot be listed. A partition with no VALUES takes all other rows.");
            }
            tuple.add(PartitionValues.listed(columns.get(tuple.size()), value.text()));
        }
        return tuple;
    }

    List<ColumnDefinition> columns() {
        return columns;
    }

    /** The type of the first partition column. */
    SqlType type() {
        return columns.get(0).type();
    }

    /** A value of the first column, which as an integer holds {@code yyyyMMdd}. */
    long value(LocalDateTime time) {
        return type().holdsIntegers()
                ? time.getYear() * 10_000L + time.getMonthValue() * 100L + time.getDayOfMonth()
                : PartitionValues.fromTime(type(), time);
    }

    Bounds range(LocalDateTime from, LocalDateTime to) {
        return Bounds.range(List.of(value(from)), List.of(value(to)));
    }

    /** A value of the first column as a block holds it, even if it is the least. */
    long value(String text) {
        return Math.max(PartitionValues.bound(columns.get(0), text), LongRange.of(type()).min());
    }

    LocalDateTime time(String text) {
        return PartitionValues.toTime(type(), value(text));
    }

    private List<@Nullable String> texts(List<Long> bound) {
        List<@Nullable String> texts = new ArrayList<>();
        bound.forEach(
                value -> texts.add(PartitionValues.text(columns.get(texts.size()).type(), value)));
        return texts;
    }

    private String literals(List<Long> bound) {
        return joined(
                texts(bound).stream().map(text -> "MAXVALUE".equals(text) ? text : literal(text)),
                true);
    }

    private static String joined(Stream<String> parts, boolean inBrackets) {
        String text = parts.collect(Collectors.joining(", "));
        return inBrackets ? "(" + text + ")" : text;
    }

    private static String literal(@Nullable String text) {
        return text == null ? "NULL" : "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    private String keys(List<@Nullable String> values) {
        return "types: %s; keys: %s; "
                .formatted(
                        columns.stream().map(PartitionColumns::dorisType).toList(),
                        values.stream()
                                .map(value -> Objects.requireNonNullElse(value, "NULL"))
                                .toList());
    }

    private static String dorisType(ColumnDefinition column) {
        SqlType.Kind kind = column.type().kind();
        return kind == SqlType.Kind.DATE || kind == SqlType.Kind.DATETIME
                ? kind + "V2"
                : kind.name();
    }

    private UserError wrongWidth(List<Value> values) {
        return new UserError(
                "A partition gives %d values for the %d partition columns (%s)."
                        .formatted(
                                values.size(),
                                columns.size(),
                                columns.stream()
                                        .map(ColumnDefinition::name)
                                        .collect(Collectors.joining(", "))));
    }
}
