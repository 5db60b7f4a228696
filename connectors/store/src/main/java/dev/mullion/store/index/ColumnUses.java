package dev.mullion.store.index;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.table.TableMetadata;
import org.jspecify.annotations.Nullable;

/** What depends on a column, and so limits how it can change. */
final class ColumnUses {
    private ColumnUses() {}

    /** How a column decides where rows go, or null if it does not. */
    static @Nullable String placingRole(TableMetadata table, String name) {
        TableDefinition definition = table.definition();
        if (definition.partitioning().columns().stream().anyMatch(name::equalsIgnoreCase)) {
            return "a partition column";
        }
        return table.bucketColumns().contains(definition.position(name))
                ? "a distribution column, on which rows are hashed into buckets"
                : null;
    }

    static void checkNotNeeded(TableMetadata table, TableMetadata.Index index, String name) {
        TableDefinition definition = table.definition();
        String role = index.id() == TableMetadata.BASE_ID ? placingRole(table, name) : null;
        if (definition.sequenceColumn().filter(name::equalsIgnoreCase).isPresent()) {
            role = "the sequence column";
        } else if (role == null
                && definition.inKey(name)
                && needsAllKeys(definition, index.definition())) {
            role = "a key column, without which no one could tell which row replaces which";
        }
        if (role != null) {
            throw new UserError(
                    "Column '%s' cannot be dropped: it is %s. Copy the other columns into a new table."
                            .formatted(name, role));
        }
    }

    static boolean needsAllKeys(TableDefinition table, IndexDefinition index) {
        return table.model() == TableModel.UNIQUE
                || index.columns().stream()
                        .map(IndexColumn::aggregation)
                        .anyMatch(word -> word != null && word.replaces());
    }

    static void checkNoViewUses(TableMetadata table, String name, String verb) {
        for (TableMetadata.Index index : Indexes.derived(table)) {
            IndexDefinition view = index.definition();
            if (view.kind() == IndexDefinition.Kind.VIEW
                    && (view.inputs().stream().anyMatch(name::equalsIgnoreCase)
                            || view.visibleColumns().stream()
                                    .anyMatch(column -> column.copies(name)))) {
                throw new UserError(
                        "Column '%s' cannot be %s: the materialized view '%s' uses it. Drop the view first."
                                .formatted(name, verb, view.name()));
            }
        }
    }
}
