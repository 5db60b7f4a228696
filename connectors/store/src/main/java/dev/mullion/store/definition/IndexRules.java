package dev.mullion.store.definition;

import dev.mullion.columnar.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules for rollups and views. An index is filled from loaded rows before they are merged with
 * earlier ones, so on a merging table it may hold only what comes out the same either way.
 */
final class IndexRules {
    private final TableDefinition table;
    private final IndexDefinition index;

    private IndexRules(TableDefinition table, IndexDefinition index) {
        this.table = table;
        this.index = index;
    }

    /** Checks an index, and gives it the key and the hidden columns that its merge needs. */
    static IndexDefinition complete(TableDefinition table, IndexDefinition index) {
        IndexRules rules = new IndexRules(table, index);
        rules.checkColumns();
        return switch (table.model()) {
            case DUPLICATE -> index.groups() ? rules.grouped() : index;
            case AGGREGATE -> rules.ofAggregateTable();
            case UNIQUE -> rules.ofUniqueTable();
        };
    }

    static int rollupKey(
            TableDefinition table, String name, List<String> names, List<String> duplicateKey) {
        for (String column : names) {
            if (table.find(column).isEmpty()) {
                throw refuse(
                        name,
                        "column '%s' does not exist. The table has: %s",
                        column,
                        String.join(", ", table.columnNames()));
            }
        }
        if (table.model().merges()) {
            int keys = (int) names.stream().takeWhile(table::inKey).count();
            if (names.stream().noneMatch(table::inKey)) {
                throw refuse(
                        name,
                        "no key column is found. List at least one of: %s",
                        String.join(", ", table.key()));
            }
            if (names.stream().skip(keys).anyMatch(table::inKey)) {
                throw refuse(
                        name,
                        "a value should be after key columns, but '%s' is before one. List the keys first",
                        names.get(keys));
            }
            if (!duplicateKey.isEmpty()) {
                throw refuse(
                        name,
                        "only a rollup of a DUPLICATE table has a DUPLICATE KEY. Remove that clause");
            }
            return keys;
        }
        List<ColumnDefinition> columns = names.stream().map(table::storedColumn).toList();
        for (int place = 0; place < duplicateKey.size(); place++) {
            if (place >= names.size()
                    || !names.get(place).equalsIgnoreCase(duplicateKey.get(place))) {
                throw refuse(
                        name,
                        "its DUPLICATE KEY must be a prefix of its columns, but '%s' is not column %d",
                        duplicateKey.get(place),
                        place + 1);
            }
            DefinitionCheck.checkComparable(columns.get(place), "Key");
        }
        return duplicateKey.isEmpty()
                ? TableDefinition.shortKey(columns).size()
                : duplicateKey.size();
    }

    private void checkColumns() {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (IndexColumn column : index.columns()) {
            if (!names.add(column.name())) {
                throw refuse(index.name(), "it has a duplicate column name '%s'", column.name());
            }
            AggregateWord word = column.aggregation();
            if (word != null && !word.accepts(column.type())) {
                throw refuse(
                        index.name(),
                        "%s is not compatible with the type %s of '%s'",
                        word,
                        column.type(),
                        column.name());
            }
        }
    }

    private IndexDefinition grouped() {
        List<IndexColumn> columns = index.columns();
        int keys = (int) columns.stream().takeWhile(column -> column.aggregation() == null).count();
        for (int place = 0; place < columns.size(); place++) {
            IndexColumn column = columns.get(place);
            if (place >= keys && column.aggregation() == null) {
                throw refuse(
                        index.name(),
                        "an aggregate column should be after the others, but '%s' follows one",
                        column.name());
            }
            if (place < keys && column.type().holdsSets()) {
                throw refuse(
                        index.name(),
                        "it cannot group by the %s '%s'",
                        column.type(),
                        column.name());
            }
        }
        return index.withColumns(columns, keys);
    }

    private IndexDefinition ofAggregateTable() {
        if (!index.groups()) {
            throw refuse(index.name(), "a view of an AGGREGATE table must have a GROUP BY clause");
        }
        for (String input : index.inputs()) {
            if (!table.inKey(input)) {
                throw refuse(
                        index.name(),
                        "on an AGGREGATE table its WHERE and expressions may use only key columns, not '%s'",
                        input);
            }
        }
        IndexDefinition grouped = grouped();
        for (IndexColumn column : index.columns()) {
            AggregateWord word = column.aggregation();
            AggregateWord own =
                    column.column() == null
                            ? null
                            : table.storedColumn(column.column()).aggregation();
            if (own != null && word != own) {
                throw refuse(
                        index.name(),
                        "'%s' is a %s column, so the view can only use the same aggregate of it",
                        column.column(),
                        own);
            }
            if (own == null && (word == AggregateWord.SUM || word == AggregateWord.COUNT)) {
                throw refuse(
                        index.name(),
                        "the %s in '%s' would count rows that the AGGREGATE table merges. Use the table's own SUM columns",
                        word,
                        column.name());
            }
            if (own != null && own.replaces() && !grouped.keyHas(table.key())) {
                throw refuse(
                        index.name(),
                        "it should contain all keys if there is a REPLACE value, such as '%s'. The keys are: %s",
                        column.name(),
                        String.join(", ", table.key()));
            }
        }
        return grouped;
    }

    private IndexDefinition ofUniqueTable() {
        List<IndexColumn> columns = new ArrayList<>(index.columns());
        if (index.kind() == IndexDefinition.Kind.VIEW && index.groups()) {
            throw refuse(
                    index.name(),
                    "a view of a UNIQUE table must not have grouping columns or aggregates, since loads replace its rows");
        }
        int keys =
                (int)
                        columns.stream()
                                .takeWhile(column -> table.key().stream().anyMatch(column::copies))
                                .count();
        if (!index.withColumns(columns, keys).keyHas(table.key())) {
            throw refuse(
                    index.name(),
                    "it should contain all unique keys, before its other columns. The keys are: %s",
                    String.join(", ", table.key()));
        }
        for (String needed :
                Stream.concat(
                                table.sequenceColumn().stream(),
                                Stream.of(TableDefinition.DELETE_SIGN))
                        .toList()) {
            if (columns.stream().noneMatch(column -> column.copies(needed))) {
                String name =
                        needed.equals(TableDefinition.DELETE_SIGN)
                                ? needed
                                : TableDefinition.SEQUENCE;
                columns.add(IndexColumn.of(name, table.storedColumn(needed), null).hide());
            }
        }
        for (int place = keys; place < columns.size(); place++) {
            columns.set(place, columns.get(place).withAggregation(AggregateWord.REPLACE));
        }
        return index.withColumns(columns, keys).grouping();
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private static UserError refuse(String index, String reason, @Nullable Object... values) {
        return new UserError(
                "Cannot create '" + index + "': " + String.format(reason, values) + ".");
    }
}
