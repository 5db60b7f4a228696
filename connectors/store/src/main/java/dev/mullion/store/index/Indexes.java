package dev.mullion.store.index;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.table.Indexing;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Adds, drops and renames rollups and views. */
public final class Indexes {

    private Indexes() {}

    /**
     * Begins to build indexes, while loads go on. Close the result in any case.
     *
     * @param definedOn the table as it was when they were defined
     */
    public static Rebuild add(
            Table table, TableDefinition definedOn, List<IndexDefinition> definitions) {
        return new IndexBuild(table, definedOn, definitions);
    }

    /** Drops an index, even one that is still being built. The commit removes its files. */
    public static TableMetadata drop(TableMetadata table, String name) {
        TableMetadata.Index index =
                find(table.indexing().building(), name).orElseGet(() -> named(table, name));
        return table.with(table.definition(), table.indexing().without(index.id()));
    }

    public static TableMetadata rename(TableMetadata table, String name, String newName) {
        TableMetadata.Index index = named(table, name);
        if (!name.equalsIgnoreCase(newName) && find(table.indexing().all(), newName).isPresent()) {
            throw TableMetadata.taken(newName);
        }
        return table.with(
                table.definition(),
                table.indexing().redefine(index.id(), index.definition().withName(newName)));
    }

    /**
     * Drops the indexes of builds that were killed, which loads would else fill for ever. A running
     * build has a lease on a snapshot from before it began.
     */
    public static void dropAbandoned(Table table) {
        LeaseScope scope = LeaseScope.open();
        try (scope) {
            TableSnapshot head = table.snapshot();
            if (!head.metadata().indexing().building().isEmpty()) {
                table.findMetadata(table.leases().oldestNeeded(head.id()))
                        .ifPresent(
                                oldest ->
                                        abandon(
                                                table,
                                                index ->
                                                        oldest.indexing()
                                                                .find(index.id())
                                                                .isPresent()));
            }
        }
    }

    /** Drops some of the indexes that are being built. */
    public static void abandon(Table table, Predicate<TableMetadata.Index> which) {
        table.commit(
                head -> {
                    Indexing before = head.metadata().indexing();
                    Indexing after = before;
                    for (TableMetadata.Index index : before.building()) {
                        after = which.test(index) ? after.without(index.id()) : after;
                    }
                    return after.building().size() == before.building().size()
                            ? Optional.empty()
                            : Optional.of(
                                    new Table.Change(
                                            head.metadata().with(head.definition(), after),
                                            List.of(),
                                            List.of()));
                });
    }

    static Optional<TableMetadata.Index> find(List<TableMetadata.Index> indexes, String name) {
        return indexes.stream()
                .filter(index -> index.definition().name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** All indexes but the base, also those that are being built. */
    static List<TableMetadata.Index> derived(TableMetadata table) {
        List<TableMetadata.Index> all = table.indexing().all();
        return all.subList(1, all.size());
    }

    /** An index other than the base. */
    static TableMetadata.Index named(TableMetadata table, String name) {
        if (name.equals(IndexDefinition.BASE_NAME)) {
            throw new UserError("The name of a rollup or materialized view cannot be empty.");
        }
        return table.index(name);
    }
}
