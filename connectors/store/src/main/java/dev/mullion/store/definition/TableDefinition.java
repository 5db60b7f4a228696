package dev.mullion.store.definition;

import dev.mullion.columnar.UserError;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table as the user declared it, without its name. Made by a {@link Builder}, which checks it.
 *
 * @param key the leading columns, by which files are sorted; may be empty
 * @param comment empty for none
 * @param collation null to compare strings by code point
 */
public record TableDefinition(
        List<ColumnDefinition> columns,
        TableModel model,
        List<String> key,
        Partitioning partitioning,
        Distribution distribution,
        String comment,
        @Nullable String collation,
        Map<String, String> properties)
        implements Serializable {
    /** The hidden column of a UNIQUE table in which 1 deletes the row's key. */
    public static final String DELETE_SIGN = "__DORIS_DELETE_SIGN__";

    /** The hidden column that {@code function_column.sequence_type} adds. */
    public static final String SEQUENCE = "__DORIS_SEQUENCE_COL__";

    public static final int MAX_COLUMNS = 4096;

    private static final int MAX_SHORT_KEY_COLUMNS = 3;

    public TableDefinition {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
        properties = Collections.unmodifiableMap(new LinkedHashMap<>(properties));
    }

    public static Builder builder(List<ColumnDefinition> columns) {
        return new Builder(columns);
    }

    /** A builder that starts with all clauses of this table. */
    public Builder toBuilder() {
        return builder(columns)
                .key(model, key)
                .partitioning(partitioning)
                .distribution(distribution)
                .comment(comment)
                .collation(collation)
                .properties(properties);
    }

    public TableDefinition withProperties(Map<String, String> values) {
        return toBuilder().properties(values).build();
    }

    /** The declared columns, and after them the hidden ones. */
    public List<ColumnDefinition> storedColumns() {
        if (model != TableModel.UNIQUE) {
            return columns;
        }
        List<ColumnDefinition> stored = new ArrayList<>(columns);
        TableProperties.sequenceType(properties)
                .ifPresent(type -> stored.add(ColumnDefinition.of(SEQUENCE, type)));
        stored.add(
                ColumnDefinition.of(DELETE_SIGN, SqlType.BOOLEAN)
                        .notNull()
                        .withDefault(DefaultValue.literal("0")));
        return stored;
    }

    /** Like {@link #position}, among the {@link #storedColumns}. */
    public int storedPosition(String name) {
        List<ColumnDefinition> stored = storedColumns();
        return IntStream.range(columns.size(), stored.size())
                .filter(position -> stored.get(position).name().equalsIgnoreCase(name))
                .findFirst()
                .orElseGet(() -> position(name));
    }

    public ColumnDefinition storedColumn(String name) {
        return storedColumns().get(storedPosition(name));
    }

    /** The column, declared or hidden, whose greatest value wins in a UNIQUE table. */
    public Optional<String> sequenceColumn() {
        return properties.containsKey(TableProperties.SEQUENCE_TYPE)
                ? Optional.of(SEQUENCE)
                : Optional.ofNullable(properties.get(TableProperties.SEQUENCE_COLUMN));
    }

    /** The name of a text column's collation, its own or the table's, if it has one. */
    public @Nullable String collationOf(ColumnDefinition column) {
        if (!column.type().holdsText()) {
            return null;
        }
        return column.collation() == null ? collation : column.collation();
    }

    public boolean inKey(String name) {
        return key.stream().anyMatch(name::equalsIgnoreCase);
    }

    /** Doris's short key: up to three leading columns, ending at the first long string. */
    public static List<String> shortKey(List<ColumnDefinition> columns) {
        List<String> names = new ArrayList<>();
        for (ColumnDefinition column : columns) {
            SqlType.Kind kind = column.type().kind();
            if (names.size() == MAX_SHORT_KEY_COLUMNS
                    || kind == SqlType.Kind.STRING
                    || kind == SqlType.Kind.BLOB
                    || column.type().holdsSets()
                    || column.type().approximate()) {
                break;
            }
            names.add(column.name());
            if (kind == SqlType.Kind.VARCHAR || kind == SqlType.Kind.VARBINARY) {
                break;
            }
        }
        return names;
    }

    public List<String> columnNames() {
        return columns.stream().map(ColumnDefinition::name).toList();
    }

    /** The position of the column with this name, in any case. */
    public OptionalInt find(String name) {
        return IntStream.range(0, columns.size())
                .filter(position -> columns.get(position).name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** Like {@link #find}, for a name that must exist. */
    public int position(String name) {
        return find(name)
                .orElseThrow(
                        () ->
                                new UserError(
                                        "Unknown column '%s'. The table has: %s."
                                                .formatted(
                                                        name, String.join(", ", columnNames()))));
    }

    /** Collects the clauses of CREATE TABLE, and fills in those that were left out. */
    public static final class Builder {
        private List<ColumnDefinition> columns;
        private TableModel model = TableModel.DUPLICATE;
        private @Nullable List<String> key;
        private Partitioning partitioning = Partitioning.NONE;
        private Distribution distribution = Distribution.DEFAULT;
        private String comment = "";
        private @Nullable String collation;
        private Map<String, String> properties = Map.of();

        private Builder(List<ColumnDefinition> columns) {
            this.columns = columns;
        }

        public Builder columns(List<ColumnDefinition> list) {
            columns = list;
            return this;
        }

        public Builder duplicateKey(List<String> names) {
            return key(TableModel.DUPLICATE, names);
        }

        public Builder key(TableModel kind, List<String> names) {
            model = kind;
            key = names;
            return this;
        }

        public Builder partitioning(Partitioning value) {
            partitioning = value;
            return this;
        }

        public Builder distribution(Distribution value) {
            distribution = value;
            return this;
        }

        public Builder comment(String text) {
            comment = text;
            return this;
        }

        public Builder collation(@Nullable String name) {
            collation = name;
            return this;
        }

        public Builder properties(Map<String, String> values) {
            properties = values;
            return this;
        }

        /** With no KEY clause, a table is AGGREGATE if a column has an aggregation word. */
        public TableDefinition build() {
            boolean aggregates =
                    key == null
                            && columns.stream().anyMatch(column -> column.aggregation() != null);
            TableDefinition table =
                    new TableDefinition(
                            columns,
                            aggregates ? TableModel.AGGREGATE : model,
                            key == null ? defaultKey(aggregates) : key,
                            partitioning,
                            distribution,
                            comment,
                            collation,
                            properties);
            DefinitionCheck.check(table);
            return table;
        }

        private List<String> defaultKey(boolean aggregates) {
            if (aggregates) {
                return columns.stream()
                        .takeWhile(column -> column.aggregation() == null)
                        .map(ColumnDefinition::name)
                        .toList();
            }
            return Boolean.parseBoolean(properties.get(TableProperties.NO_DEFAULT_KEY))
                    ? List.of()
                    : shortKey(columns);
        }
    }
}
