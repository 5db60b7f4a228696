package dev.mullion.store.definition;

import dev.mullion.columnar.UserError;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
        Distribution distribution,
        String comment,
        @Nullable String collation,
        Map<String, String> properties)
        implements Serializable {

    public TableDefinition {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
        properties = Collections.unmodifiableMap(new LinkedHashMap<>(properties));
    }

    public static Builder builder(List<ColumnDefinition> columns) {
        return new Builder(columns);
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
        private static final int MAX_DEFAULT_KEY_COLUMNS = 3;

        private final List<ColumnDefinition> columns;
        private @Nullable List<String> key;
        private Distribution distribution = Distribution.DEFAULT;
        private String comment = "";
        private @Nullable String collation;
        private Map<String, String> properties = Map.of();

        private Builder(List<ColumnDefinition> columns) {
            this.columns = columns;
        }

        public Builder duplicateKey(List<String> names) {
            key = names;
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

        public TableDefinition build() {
            TableDefinition table =
                    new TableDefinition(
                            columns,
                            TableModel.DUPLICATE,
                            key == null ? defaultKey() : key,
                            distribution,
                            comment,
                            collation,
                            properties);
            DefinitionCheck.check(table);
            return table;
        }

        /** Doris's short key: up to three leading columns, ending at the first long string. */
        private List<String> defaultKey() {
            List<String> names = new ArrayList<>();
            if (Boolean.parseBoolean(properties.get(TableProperties.NO_DEFAULT_KEY))) {
                return names;
            }
            for (ColumnDefinition column : columns) {
                SqlType.Kind kind = column.type().kind();
                if (names.size() == MAX_DEFAULT_KEY_COLUMNS
                        || kind == SqlType.Kind.STRING
                        || kind == SqlType.Kind.BLOB
                        || DefinitionCheck.approximate(column)) {
                    break;
                }
                names.add(column.name());
                if (kind == SqlType.Kind.VARCHAR || kind == SqlType.Kind.VARBINARY) {
                    break;
                }
            }
            return names;
        }
    }
}
