package dev.mullion.store;

import dev.mullion.store.CatalogEntry.StoredTable;
import dev.mullion.store.Warehouse.Renaming;
import dev.mullion.store.definition.TableName;
import java.util.List;

/** RENAME: one change of the catalog, after which tables in a new database rejoin their groups. */
final class Renames {
    private final Warehouse warehouse;
    private final CatalogLog catalog;

    Renames(Warehouse warehouse, CatalogLog catalog) {
        this.warehouse = warehouse;
        this.catalog = catalog;
    }

    /** Returns warnings. */
    List<String> apply(List<Renaming> steps) {
        steps.forEach(step -> Warehouse.checkName(step.to().name()));
        catalog.update(
                state -> {
                    steps.forEach(step -> take(step, state));
                    return steps;
                });
        List<TableName> moved =
                steps.stream()
                        .filter(Renames::changesDatabase)
                        .map(Renaming::to)
                        .filter(name -> warehouse.find(name).orElse(null) instanceof StoredTable)
                        .toList();
        return warehouse.colocation().rejoin(moved);
    }

    private static void take(Renaming step, CatalogState state) {
        CatalogEntry entry = state.siblings(step.from()).remove(step.from().name());
        if (entry == null) {
            throw Warehouse.unknown(step.from());
        }
        if (!state.add(step.to(), entry)) {
            throw Warehouse.taken(step.to());
        }
    }

    private static boolean changesDatabase(Renaming step) {
        return !step.from().database().equalsIgnoreCase(step.to().database());
    }
}
