package dev.mullion.store.definition;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.text.Collation;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** The rules that every table definition must keep. */
final class DefinitionCheck {

    private static final String RESERVED_PREFIX = "__doris_";

    private DefinitionCheck() {}

    static void check(TableDefinition table) {
        checkColumns(table.columns());
        checkKey(table);
        table.columns().forEach(column -> checkAggregation(table, column));
        table.columns().forEach(column -> checkCollation(table, column));
        checkPlacing(table, table.distribution().columns(), "Distribution");
        checkPlacing(table, table.partitioning().columns(), "Partition");
        table.partitioning()
                .columns()
                .forEach(
                        name -> checkPartitionType(table.partitioning(), table.storedColumn(name)));
        TableProperties.check(table);
    }

    static void checkComparable(ColumnDefinition column, String role) {
        if (column.type().approximate() || column.type().holdsSets()) {
            throw new UserError(
                    "%s column '%s' cannot be a %s. Use %sanother column."
                            .formatted(
                                    role,
                                    column.name(),
                                    column.type(),
                                    column.type().approximate() ? "a decimal, or " : ""));
        }
    }

    private static void checkColumns(List<ColumnDefinition> columns) {
        if (columns.isEmpty() || columns.size() > TableDefinition.MAX_COLUMNS) {
            throw new UserError(
                    "A table must have from 1 to %d columns, not %d."
                            .formatted(TableDefinition.MAX_COLUMNS, columns.size()));
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (ColumnDefinition column : columns) {
            String name = column.name();
            TableName.checkLength(name);
            if (name.isBlank() || name.toLowerCase(Locale.ROOT).startsWith(RESERVED_PREFIX)) {
                throw new UserError(
                        "A column cannot be named '%s': the name is blank or reserved."
                                .formatted(name));
            }
            if (!names.add(name)) {
                throw new UserError(
                        "Duplicate column name '%s'. Rename one of the two.".formatted(name));
            }
        }
    }

    private static void checkKey(TableDefinition table) {
        if (table.model().merges() && table.key().isEmpty()) {
            throw new UserError(
                    "The first column of this %s table must be a key column, with no aggregation word."
                            .formatted(table.model()));
        }
        for (int place = 0; place < table.key().size(); place++) {
            String name = table.key().get(place);
            if (column(table, name, "Key") != place) {
                throw new UserError(
                        ("Key columns must be the table's first columns, in the same order, but"
                                        + " '%s' is not column %d. Reorder the columns or the key.")
                                .formatted(name, place + 1));
            }
        }
    }

    private static void checkAggregation(TableDefinition table, ColumnDefinition column) {
        AggregateWord word = column.aggregation();
        String name = column.name();
        boolean needed = table.model() == TableModel.AGGREGATE && !table.inKey(name);
        if (word == null) {
            if (needed) {
                throw new UserError(
                        ("The value column '%s' of an AGGREGATE table should specify aggregate type."
                                        + " Add SUM, MIN, MAX, REPLACE or another, or make it a key column.")
                                .formatted(name));
            }
        } else if (!needed) {
            throw new UserError(
                    "The %s column '%s' should not specify aggregate type. Remove %s."
                            .formatted(
                                    table.inKey(name) ? "key" : table.model() + " table's",
                                    name,
                                    word));
        } else if (word.onlyInViews() || !word.accepts(column.type())) {
            throw new UserError(
                    "The aggregate type %s is not compatible with the type %s of column '%s'."
                            .formatted(word, column.type(), name));
        } else if (word == AggregateWord.REPLACE_IF_NOT_NULL && !column.nullable()) {
            throw new UserError(
                    "The REPLACE_IF_NOT_NULL column '%s' must be nullable. Remove NOT NULL."
                            .formatted(name));
        }
    }

    /** Merging compares bytes. */
    private static void checkCollation(TableDefinition table, ColumnDefinition column) {
        String collation = table.collationOf(column);
        if (collation == null || Collation.named(collation).comparesBytes()) {
            return;
        }
        boolean key = table.model().merges() && table.inKey(column.name());
        if (key
                || column.aggregation() == AggregateWord.MIN
                || column.aggregation() == AggregateWord.MAX) {
            throw new UserError(
                    ("The %s column '%s' of this %s table cannot have the collation %s, because rows merge by their bytes."
                                    + " Declare the column COLLATE utf8mb4_0900_bin, and load lower(%2$s) if case is not to count.")
                            .formatted(
                                    key ? "key" : column.aggregation(),
                                    column.name(),
                                    table.model(),
                                    collation));
        }
    }

    /** Rows with equal keys can merge only if they are put in one place. */
    private static void checkPlacing(TableDefinition table, List<String> names, String role) {
        Set<Integer> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(column(table, name, role))) {
                throw new UserError("%s column '%s' is listed twice.".formatted(role, name));
            }
            if (table.model().merges() && !table.inKey(name)) {
                throw new UserError(
                        "%s column '%s' is not a key column, which it must be in this %s table."
                                .formatted(role, name, table.model()));
            }
        }
    }

    private static void checkPartitionType(Partitioning partitioning, ColumnDefinition column) {
        SqlType type = column.type();
        boolean dated = type.kind() == SqlType.Kind.DATE || type.kind() == SqlType.Kind.DATETIME;
        String needed = null;
        if (partitioning.kind() == Partitioning.Kind.LIST) {
            boolean listable =
                    dated
                            || type.holdsIntegers()
                            || type.holdsText()
                            || type.kind() == SqlType.Kind.BOOLEAN;
            needed = listable ? null : "an integer, BOOLEAN, text, DATE or DATETIME";
        } else if (!dated && partitioning.auto()) {
            needed = "a DATE or DATETIME";
        } else if (!dated && !type.holdsIntegers()) {
            needed = "an integer, DATE or DATETIME";
        }
        if (needed != null) {
            throw new UserError(
                    "The %s column '%s' cannot be a %s partition key. Use %s column."
                            .formatted(
                                    type,
                                    column.name(),
                                    partitioning.kind().name().toLowerCase(Locale.ROOT),
                                    needed));
        }
    }

    private static int column(TableDefinition table, String name, String role) {
        int position = table.position(name);
        checkComparable(table.columns().get(position), role);
        return position;
    }
}
