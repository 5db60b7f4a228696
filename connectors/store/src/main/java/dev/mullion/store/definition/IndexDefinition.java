package dev.mullion.store.definition;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a table's rows in a shape of its own: the base, a rollup or a materialized view.
 *
 * @param name empty for the base, which goes by its table's name
 * @param keyLength how many leading columns its files are sorted by
 * @param groups whether rows with equal keys merge, as they do in every index of a UNIQUE table
 * @param where SQL over the base's columns; null if every row counts
 * @param inputs the base columns that {@code where} and the expressions read
 * @param createText the statement that made a view, else empty
 * @param zone the time zone in which its expressions are evaluated
 */
public record IndexDefinition(
        String name,
        Kind kind,
        List<IndexColumn> columns,
        int keyLength,
        boolean groups,
        @Nullable String where,
        List<String> inputs,
        String createText,
        String zone)
        implements Serializable {
    public static final String BASE_NAME = "";

    /** The names are part of the stored format. */
    public enum Kind {
        BASE,
        ROLLUP,
        VIEW
    }

    public IndexDefinition {
        columns = List.copyOf(columns);
        inputs = List.copyOf(inputs);
    }

    public static IndexDefinition base(TableDefinition table) {
        return IndexRules.complete(
                table, plain(BASE_NAME, Kind.BASE, table, table.columnNames(), table.key().size()));
    }

    /**
     * A rollup by Doris's rules.
     *
     * @param duplicateKey the names in its DUPLICATE KEY clause; empty if it has none
     */
    public static IndexDefinition rollup(
            TableDefinition table, String name, List<String> columns, List<String> duplicateKey) {
        int keyLength = IndexRules.rollupKey(table, name, columns, duplicateKey);
        return IndexRules.complete(table, plain(name, Kind.ROLLUP, table, columns, keyLength));
    }

    /**
     * A view, if the table's loads can keep it right.
     *
     * @param keyLength its sort key. A view that groups, or one of a UNIQUE table, finds its own.
     */
    public static IndexDefinition view(
            TableDefinition table,
            String name,
            List<IndexColumn> columns,
            int keyLength,
            boolean groups,
            @Nullable String where,
            List<String> inputs,
            String createText,
            ZoneId zone) {
        return IndexRules.complete(
                table,
                new IndexDefinition(
                        name,
                        Kind.VIEW,
                        columns,
                        keyLength,
                        groups,
                        where,
                        inputs,
                        createText,
                        zone.getId()));
    }

    public List<IndexColumn> visibleColumns() {
        return columns.stream().filter(column -> !column.hidden()).toList();
    }

    /** Every column as a scan gives it, the hidden ones last. */
    public List<ColumnDefinition> readColumns(TableDefinition table) {
        return columns.stream().map(column -> readColumn(table, column)).toList();
    }

    /** Whether the key has a plain copy of each of these base columns. */
    public boolean keyHas(List<String> baseColumns) {
        return baseColumns.stream()
                .allMatch(
                        name ->
                                columns.stream()
                                        .limit(keyLength)
                                        .anyMatch(key -> key.copies(name)));
    }

    /** Whether filling it takes a {@code Projector}. */
    public boolean evaluates() {
        return where != null || columns.stream().anyMatch(column -> column.expression() != null);
    }

    public IndexDefinition withName(String value) {
        return new IndexDefinition(
                value, kind, columns, keyLength, groups, where, inputs, createText, zone);
    }

    public IndexDefinition withColumns(List<IndexColumn> list, int keys) {
        return new IndexDefinition(name, kind, list, keys, groups, where, inputs, createText, zone);
    }

    IndexDefinition grouping() {
        return new IndexDefinition(
                name, kind, columns, keyLength, true, where, inputs, createText, zone);
    }

    private static ColumnDefinition readColumn(TableDefinition table, IndexColumn column) {
        ColumnDefinition read = ColumnDefinition.of(column.name(), column.readType());
        if (column.aggregation() == AggregateWord.COUNT) {
            return read.notNull();
        }
        if (column.column() == null) {
            return read;
        }
        ColumnDefinition source = table.storedColumn(column.column());
        if (source.type().equals(read.type())) {
            return source.withName(column.name()).withCollation(table.collationOf(source));
        }
        return source.nullable() ? read : read.notNull();
    }

    private static IndexDefinition plain(
            String name, Kind kind, TableDefinition table, List<String> names, int keyLength) {
        List<IndexColumn> columns =
                names.stream()
                        .map(column -> table.columns().get(table.position(column)))
                        .map(column -> IndexColumn.of(column.name(), column, column.aggregation()))
                        .toList();
        return new IndexDefinition(
                name, kind, columns, keyLength, table.model().merges(), null, List.of(), "", "Z");
    }
}
