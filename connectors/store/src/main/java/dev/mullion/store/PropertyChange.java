package dev.mullion.store;

import dev.mullion.columnar.UserError;
import dev.mullion.store.colocation.Colocation;
import dev.mullion.store.colocation.Replicas;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.partition.DynamicPass;
import dev.mullion.store.table.Ledger.Membership;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** ALTER TABLE SET: one commit that changes properties, and all that follows from them. */
final class PropertyChange {
    private final Warehouse warehouse;
    private final TableName name;
    private final Table table;
    private final Map<String, String> changes;
    private @Nullable Membership admitted;
    private @Nullable Membership replaced;

    PropertyChange(Warehouse warehouse, TableName name, Map<String, String> changes) {
        this.warehouse = warehouse;
        this.name = name;
        this.changes = changes;
        table = warehouse.table(name);
    }

    void commit() {
        try {
            table.commit(head -> Optional.of(change(head)));
        } catch (UserError refused) {
            warehouse.colocation().revoke(admitted);
            throw refused;
        }
        warehouse.colocation().revoke(replaced);
    }

    private Table.Change change(TableSnapshot head) {
        TableMetadata next =
                head.metadata()
                        .withDefinition(
                                head.definition().withProperties(merged(head.definition())));
        Replicas.of(next.definition().properties());
        Table.Change change =
                DynamicPass.define(next, head.ledger(), warehouse.clock(), warehouse.settings());
        warehouse.colocation().revoke(admitted);
        admitted = warehouse.colocation().admit(table.id(), name.database(), change.metadata());
        replaced = head.ledger().membership();
        return change.withMembership(admitted);
    }

    private Map<String, String> merged(TableDefinition definition) {
        Map<String, String> properties = new LinkedHashMap<>(definition.properties());
        changes.forEach(
                (written, value) -> {
                    String key = written.replaceFirst("^default\\.(?=replication_)", "");
                    if (key.startsWith("function_column.") && !value.equals(properties.get(key))) {
                        throw new UserError(
                                "The property '%s' decides which stored rows win, so only CREATE TABLE can set it."
                                        .formatted(key));
                    }
                    // These two say the same in different ways, so one replaces the other.
                    if (key.endsWith(Replicas.COUNT)) {
                        properties.remove(key.replace(Replicas.COUNT, Replicas.ALLOCATION));
                    } else if (key.endsWith(Replicas.ALLOCATION)) {
                        properties.remove(key.replace(Replicas.ALLOCATION, Replicas.COUNT));
                    }
                    properties.put(key, value);
                });
        properties.remove(Colocation.PROPERTY, "");
        return properties;
    }
}
