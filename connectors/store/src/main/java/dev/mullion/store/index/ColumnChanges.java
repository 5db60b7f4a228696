package dev.mullion.store.index;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnType;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.definition.TableProperties;
import dev.mullion.store.load.Defaults;
import dev.mullion.store.load.ValueText;
import dev.mullion.store.table.Indexing;
import dev.mullion.store.table.TableMetadata;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Adds, drops, renames and widens columns. No file is rewritten, and rollups follow. */
public final class ColumnChanges {
    private ColumnChanges() {}

    /**
     * A column to add.
     *
     * @param key whether it was declared KEY. On an AGGREGATE table, so is any without an
     *     aggregation word.
     * @param position its place among the columns; null for after the keys, or after all
     * @param rollup a rollup that gets it too, or null
     */
    public record Addition(
            ColumnDefinition column,
            boolean key,
            @Nullable Integer position,
            @Nullable String rollup) {}

    /** The rows that the table already has read the column's default, as it is at {@code now}. */
    public static TableMetadata add(
            TableMetadata table, Addition addition, Instant now, ZoneId zone) {
        ColumnDefinition column = addition.column();
        TableDefinition old = table.definition();
        TableDefinition next = withColumn(old, addition);
        String absent = absentValue(column, now, zone);
        boolean key = next.inKey(column.name());
        Indexing indexing =
                table.indexing()
                        .insertColumn(
                                TableMetadata.BASE_ID,
                                IndexDefinition.base(next),
                                next.position(column.name()),
                                absent);
        TableMetadata.Index named =
                addition.rollup() == null ? null : rollup(table, addition.rollup());
        for (TableMetadata.Index index : Indexes.derived(table)) {
            IndexDefinition definition = index.definition();

            if (index.equals(named) || (key && ColumnUses.needsAllKeys(old, definition))) {
                if (definition.columns().stream()
                        .map(IndexColumn::name)
                        .anyMatch(column.name()::equalsIgnoreCase)) {
                    throw new UserError(
                            "The materialized view '%s' needs every key column, but already has a column named '%s'. Choose another name, or drop the view first."
                                    .formatted(definition.name(), column.name()));
                }
                int position = key ? definition.keyLength() : definition.visibleColumns().size();
                List<IndexColumn> columns = new ArrayList<>(definition.columns());
                columns.add(
                        position,
                        IndexDefinition.base(next).columns().get(next.position(column.name())));
                IndexDefinition grown =
                        definition.withColumns(columns, definition.keyLength() + (key ? 1 : 0));
                if (grown.kind() == IndexDefinition.Kind.ROLLUP) {
                    IndexDefinition.rollup(
                            next,
                            grown.name(),
                            grown.visibleColumns().stream().map(IndexColumn::name).toList(),
                            List.of());
                }
                indexing = indexing.insertColumn(index.id(), grown, position, absent);
            }
        }
        return table.with(next, indexing);
    }

    public static TableMetadata drop(TableMetadata table, String name) {
        TableDefinition old = table.definition();
        int position = old.position(name);
        ColumnUses.checkNoViewUses(table, name, "dropped");
        ColumnUses.checkNotNeeded(table, table.base(), name);
        List<ColumnDefinition> columns = new ArrayList<>(old.columns());
        columns.remove(position);
        List<String> key =
                old.key().stream().filter(other -> !other.equalsIgnoreCase(name)).toList();
        TableDefinition next = old.toBuilder().columns(columns).key(old.model(), key).build();
        Indexing indexing =
                table.indexing()
                        .removeColumn(TableMetadata.BASE_ID, IndexDefinition.base(next), position);
        for (TableMetadata.Index index : Indexes.derived(table)) {
            indexing = without(indexing, index, name);
        }
        return table.with(next, indexing);
    }

    /** Drops a column from one rollup only. */
    public static TableMetadata dropFromRollup(TableMetadata table, String rollup, String name) {
        TableMetadata.Index index = rollup(table, rollup);
        ColumnUses.checkNotNeeded(table, index, name);
        if (index.definition().visibleColumns().stream().noneMatch(column -> column.copies(name))) {
            throw new UserError("The rollup '%s' has no column '%s'.".formatted(rollup, name));
        }
        return table.with(table.definition(), without(table.indexing(), index, name));
    }

    public static TableMetadata rename(TableMetadata table, String name, String newName) {
        TableDefinition old = table.definition();
        int position = old.position(name);
        ColumnUses.checkNoViewUses(table, name, "renamed");
        UnaryOperator<String> renamed = other -> other.equalsIgnoreCase(name) ? newName : other;
        UnaryOperator<List<String>> allRenamed = names -> names.stream().map(renamed).toList();
        List<ColumnDefinition> columns = new ArrayList<>(old.columns());
        columns.set(position, columns.get(position).withName(newName));
        Map<String, String> properties = new LinkedHashMap<>(old.properties());
        properties.computeIfPresent(
                TableProperties.SEQUENCE_COLUMN, (property, value) -> renamed.apply(value));
        Partitioning partitioning = old.partitioning();
        Distribution distribution = old.distribution();
        TableDefinition next =
                old.toBuilder()
                        .columns(columns)
                        .key(old.model(), allRenamed.apply(old.key()))
                        .partitioning(
                                new Partitioning(
                                        partitioning.kind(),
                                        allRenamed.apply(partitioning.columns()),
                                        partitioning.auto(),
                                        partitioning.unit()))
                        .distribution(
                                new Distribution(
                                        allRenamed.apply(distribution.columns()),
                                        distribution.buckets(),
                                        distribution.auto()))
                        .properties(properties)
                        .build();
        return table.with(next, follow(table.indexing(), name, next.columns().get(position)));
    }

    /** Gives the column of that name a definition that its stored values fit. */
    public static TableMetadata modify(TableMetadata table, ColumnDefinition column) {
        TableDefinition old = table.definition();
        int position = old.position(column.name());
        ColumnDefinition before = old.columns().get(position);
        Widening.check(before, column);
        boolean retyped = !before.type().equals(column.type());
        if (retyped || before.nullable() != column.nullable()) {
            ColumnUses.checkNoViewUses(table, column.name(), "changed");
        }
        String role = ColumnUses.placingRole(table, column.name());
        if (retyped && role != null && !column.type().holdsText()) {
            throw new UserError(
                    "Column '%s' cannot change its type: it is %s. Copy the rows into a new table."
                            .formatted(column.name(), role));
        }
        List<ColumnDefinition> columns = new ArrayList<>(old.columns());
        columns.set(position, column);
        TableDefinition next = old.toBuilder().columns(columns).build();
        Defaults.check(next);
        return table.with(
                next, retyped ? follow(table.indexing(), column.name(), column) : table.indexing());
    }

    /** Gives each copy of a column the name and type that it now has. */
    private static Indexing follow(Indexing before, String name, ColumnDefinition source) {
        Indexing indexing = before;
        for (TableMetadata.Index index : before.all()) {
            IndexDefinition definition = index.definition();
            List<IndexColumn> followed =
                    definition.columns().stream()
                            .map(
                                    column ->
                                            !column.copies(name)
                                                    ? column
                                                    : new IndexColumn(
                                                            column.hidden()
                                                                    ? column.name()
                                                                    : source.name(),
                                                            source.type(),
                                                            source.name(),
                                                            null,
                                                            column.aggregation(),
                                                            column.hidden()))
                            .toList();
            indexing =
                    indexing.redefine(
                            index.id(), definition.withColumns(followed, definition.keyLength()));
        }
        return indexing;
    }

    private static TableDefinition withColumn(TableDefinition table, Addition addition) {
        ColumnDefinition column = addition.column();
        boolean isKey =
                addition.key()
                        || (table.model() == TableModel.AGGREGATE && column.aggregation() == null);
        List<String> key = new ArrayList<>(table.key());
        int position =
                Objects.requireNonNullElse(
                        addition.position(), isKey ? key.size() : table.columns().size());
        boolean amongKeys = position < key.size();
        if (isKey ? position > key.size() : amongKeys && table.model().merges()) {
            throw new UserError(
                    "Key columns come before all others, so the %s column '%s' cannot be column %d."
                            .formatted(isKey ? "key" : "value", column.name(), position + 1));
        }
        if (!isKey && amongKeys && (column.type().approximate() || column.type().holdsSets())) {
            key = key.subList(0, position);
        } else if (isKey || amongKeys) {
            key.add(position, column.name());
        }
        List<ColumnDefinition> columns = new ArrayList<>(table.columns());
        columns.add(position, column);
        return table.toBuilder().columns(columns).key(table.model(), key).build();
    }

    private static @Nullable String absentValue(ColumnDefinition column, Instant now, ZoneId zone) {
        Column value = Defaults.value(column, now, zone);
        if (value.isNull(0)) {
            if (!column.nullable()) {
                throw new UserError(
                        "The new column '%s' is NOT NULL, so it needs a DEFAULT for the rows that are already there."
                                .formatted(column.name()));
            }
            return null;
        }
        String text = ValueText.of(value, 0, column.type());
        if (column.aggregation() == AggregateWord.SUM && !text.matches("-?[0.]+")) {
            throw new UserError(
                    "The default of the new SUM column '%s' must be zero or NULL, since each earlier load would add it."
                            .formatted(column.name()));
        }
        return column.type().columnType().equals(ColumnType.BYTES)
                ? Defaults.text(column, now, zone)
                : text;
    }

    private static Indexing without(Indexing indexing, TableMetadata.Index index, String name) {
        IndexDefinition definition = index.definition();
        List<IndexColumn> columns = new ArrayList<>(definition.columns());
        for (int position = 0; position < columns.size(); position++) {
            if (columns.get(position).copies(name)) {
                if (columns.size() == 1
                        || (definition.groups() && position == 0 && definition.keyLength() == 1)) {
                    throw new UserError(
                            "'%s' is the only key or column of the rollup '%s'. Drop the rollup first."
                                    .formatted(name, definition.name()));
                }
                columns.remove(position);
                int keys = definition.keyLength() - (position < definition.keyLength() ? 1 : 0);
                return indexing.removeColumn(
                        index.id(), definition.withColumns(columns, keys), position);
            }
        }
        return indexing;
    }

    private static TableMetadata.Index rollup(TableMetadata table, String name) {
        TableMetadata.Index index = Indexes.named(table, name);
        if (index.definition().kind() != IndexDefinition.Kind.ROLLUP) {
            throw new UserError(
                    "'%s' is a materialized view, whose query fixes its columns. Create it anew."
                            .formatted(name));
        }
        return index;
    }
}
