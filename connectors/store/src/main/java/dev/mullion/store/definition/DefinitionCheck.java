package dev.mullion.store.definition;

import dev.mullion.columnar.UserError;
import dev.mullion.columnar.block.ColumnType;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** The rules that every table definition must keep. */
final class DefinitionCheck {
    private static final int MAX_COLUMNS = 4096;
    private static final String RESERVED_PREFIX = "__doris_";

    private DefinitionCheck() {}

    static void check(TableDefinition table) {
        checkColumns(table.columns());
        checkKey(table);
        checkDistribution(table);
        TableProperties.check(table.properties());
    }

    static boolean approximate(ColumnDefinition column) {
        return column.type().columnType().kind() == ColumnType.Kind.DOUBLE;
    }

    private static void checkColumns(List<ColumnDefinition> columns) {
        if (columns.isEmpty() || columns.size() > MAX_COLUMNS) {
            throw new UserError(
                    "A table must have from 1 to %d columns, not %d."
                            .formatted(MAX_COLUMNS, columns.size()));
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (ColumnDefinition column : columns) {
            String name = column.name();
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

    private static void checkDistribution(TableDefinition table) {
        Set<Integer> seen = new HashSet<>();
        for (String name : table.distribution().columns()) {
            if (!seen.add(column(table, name, "Distribution"))) {
                throw new UserError("Distribution column '%s' is listed twice.".formatted(name));
            }
        }
    }

    private static int column(TableDefinition table, String name, String role) {
        int position = table.position(name);
        ColumnDefinition column = table.columns().get(position);
        if (approximate(column)) {
            throw new UserError(
                    "%s column '%s' cannot be a %s. Use a decimal, or another column."
                            .formatted(role, name, column.type()));
        }
        return position;
    }
}
