package dev.mullion.connector.schema;

import dev.mullion.columnar.text.Collation;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table of {@code information_schema}. */
record SchemaTable(String name, List<ColumnDefinition> columns, Source source) {
    sealed interface Source {}

    /** Makes all the rows at once. */
    @FunctionalInterface
    non-sealed interface OfWarehouse extends Source {
        Stream<Row> rows(InformationSchema schema);
    }

    /** Makes the rows that describe one table or view. */
    @FunctionalInterface
    non-sealed interface OfEachTable extends Source {
        Stream<Row> rows(Described table);
    }

    /**
     * Values by column name. One that is left out is NULL, and a {@link Supplier} is asked only if
     * its column is read.
     */
    static final class Row {
        private final Map<String, @Nullable Object> values = new HashMap<>();

        /**
         * @param columns one name, or several with spaces between that all get the value
         */
        Row with(String columns, @Nullable Object value) {
            for (String column : columns.split(" ", -1)) {
                values.put(column, value);
            }
            return this;
        }

        Row lazily(String column, Supplier<@Nullable Object> value) {
            return with(column, value);
        }

        @Nullable Object[] values(List<String> columns) {
            return columns.stream()
                    .map(values::get)
                    .map(value -> value instanceof Supplier<?> lazy ? lazy.get() : value)
                    .toArray();
        }
    }

    static SchemaTable of(String name, String columns, OfWarehouse source) {
        return new SchemaTable(name, parse(columns), source);
    }

    static SchemaTable ofEachTable(String name, String columns, OfEachTable source) {
        return new SchemaTable(name, parse(columns), source);
    }

    /** For what Mullion does not have. */
    static SchemaTable empty(String name, String columns) {
        return of(name, columns, schema -> Stream.empty());
    }

    /**
     * A column holds text, unless its name is followed by {@code #} for a number or {@code @} for a
     * time.
     */
    private static List<ColumnDefinition> parse(String columns) {
        return Arrays.stream(columns.strip().split("\\s+")).map(SchemaTable::column).toList();
    }

    /**
     * The names of columns match in any case. Those of tables cannot, since a comparison under a
     * collation rules no table out.
     */
    private static ColumnDefinition column(String written) {
        SqlType type =
                written.endsWith("#")
                        ? SqlType.BIGINT
                        : written.endsWith("@") ? SqlType.datetime(0) : SqlType.STRING;
        String collation =
                written.endsWith("COLUMN_NAME") ? Collation.UTF8MB4_0900_AS_CI.toString() : null;
        return new ColumnDefinition(
                written.replaceFirst("[#@]", ""), type, true, null, "", collation, null);
    }
}
