package dev.mullion.store;

import dev.mullion.store.CatalogEntry.StoredTable;
import dev.mullion.store.colocation.Replicas;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.load.Defaults;
import dev.mullion.store.partition.DynamicPass;
import dev.mullion.store.table.Ledger;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import java.util.UUID;

/** How a stored table comes to be: first its files, and only then its name. */
final class Staging {
    private final Warehouse warehouse;
    private final CatalogLog catalog;

    Staging(Warehouse warehouse, CatalogLog catalog) {
        this.warehouse = warehouse;
        this.catalog = catalog;
    }

    Table stage(TableName name, TableMetadata metadata) {
        Defaults.check(metadata.definition());
        Replicas.of(metadata.definition().properties());
        Table.Change first =
                DynamicPass.define(metadata, Ledger.EMPTY, warehouse.clock(), warehouse.settings());
        Table table = warehouse.table(UUID.randomUUID().toString());
        catalog.update(state -> state.staged().put(table.id(), warehouse.clock().millis()));
        try {
            table.create(
                    first.withMembership(
                            warehouse
                                    .colocation()
                                    .admit(table.id(), name.database(), first.metadata())));
        } catch (RuntimeException e) {
            discard(table.id());
            throw e;
        }
        return table;
    }

    boolean publish(String id, TableName name) {
        Warehouse.checkName(name.name());
        StoredTable entry = new StoredTable(id);
        return catalog.update(
                state ->
                        state.staged().containsKey(id)
                                ? state.add(name, entry) && state.staged().remove(id) != null
                                : entry.equals(state.siblings(name).get(name.name())));
    }

    void discard(String id) {
        boolean discarded =
                catalog.update(
                        state -> {
                            boolean staged = state.staged().remove(id) != null;
                            if (staged) {
                                state.leaveGroups(id);
                                // If this process ends here, the next sweep removes the files.
                                state.doomed().add(id);
                            }
                            return staged;
                        });
        if (discarded && warehouse.deleteFiles(id)) {
            catalog.update(state -> state.doomed().remove(id));
        }
    }
}
