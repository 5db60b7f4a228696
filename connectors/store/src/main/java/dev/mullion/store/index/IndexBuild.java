package dev.mullion.store.index;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.Indexing;
import dev.mullion.store.table.Rivals;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Adds indexes to a table in two commits. The first has every later load fill them, so the
 * back-fill of the rows before it has nothing to catch up with. The second lets queries read them.
 */
final class IndexBuild implements Rebuild {
    private final Table table;
    private final List<TableMetadata.Index> indexes = new ArrayList<>();
    private final long begun;
    private final Lease lease;
    private final List<Task> tasks;
    private boolean committed;

    IndexBuild(Table table, TableDefinition definedOn, List<IndexDefinition> definitions) {
        this.table = table;
        // It is on a snapshot without the indexes, which tells clean-up that the build is alive.
        lease = table.snapshot().claim().hold();
        try {
            TableSnapshot first =
                    table.commit(snapshot -> begin(snapshot.metadata(), definedOn, definitions));
            begun = first.id();
            tasks = BucketTask.deriving(first, first.storedFiles(TableMetadata.BASE_ID), indexes);
        } catch (RuntimeException e) {
            lease.close();
            throw e;
        }
    }

    @Override
    public List<Task> tasks() {
        return tasks;
    }

    @Override
    public void commit(List<DataFile> files) {
        Rivals rivals = new Rivals(begun);
        List<DataFile> unused = new ArrayList<>();
        table.commit(
                head -> {
                    // Whatever replaced a bucket's rows has written all its indexes, these too.
                    rivals.upTo(head);
                    Set<Integer> partitions = head.storedPartitionIds();
                    Predicate<DataFile> stale =
                            file ->
                                    rivals.replaced(file.bucket().inIndex(TableMetadata.BASE_ID))
                                            || !partitions.contains(file.bucket().partition());
                    unused.clear();
                    files.stream().filter(stale).forEach(unused::add);
                    return Optional.of(
                            new Table.Change(
                                    finish(head.metadata(), files),
                                    files.stream().filter(stale.negate()).toList(),
                                    List.of()));
                });
        committed = true;
        DataFile.delete(table.directory(), unused);
    }

    @Override
    public void close() {
        try (lease) {
            if (!committed) {
                Set<Integer> ids =
                        indexes.stream().map(TableMetadata.Index::id).collect(Collectors.toSet());
                Indexes.abandon(table, index -> ids.contains(index.id()));
            }
        }
    }

    private Optional<Table.Change> begin(
            TableMetadata metadata, TableDefinition definedOn, List<IndexDefinition> definitions) {
        if (!metadata.definition().columns().equals(definedOn.columns())) {
            throw new UserError(
                    "The table's columns were changed meanwhile. Run the statement again.");
        }
        indexes.clear();
        Indexing indexing = metadata.indexing();
        for (IndexDefinition definition : definitions) {
            metadata.checkFree(definition.name());
            if (Indexes.find(indexes, definition.name()).isPresent()) {
                throw new UserError(
                        "The rollup '%s' is listed twice.".formatted(definition.name()));
            }
            // A build of that name was killed, or else is overtaken and fails when it ends.
            for (TableMetadata.Index earlier :
                    Indexes.find(indexing.building(), definition.name()).stream().toList()) {
                indexing = indexing.without(earlier.id());
            }
            int id = indexing.nextId();
            indexing = indexing.begin(definition, table.clock().millis());
            indexes.add(indexing.find(id).orElseThrow());
        }
        TableMetadata next = metadata.with(metadata.definition(), indexing);
        // A view that does not compile must not get as far as failing other people's loads.
        Derivation.of(next, indexes);
        return Optional.of(new Table.Change(next, List.of(), List.of()));
    }

    private TableMetadata finish(TableMetadata metadata, List<DataFile> files) {
        Indexing indexing = metadata.indexing();
        for (TableMetadata.Index index : indexes) {
            String name = index.definition().name();
            if (indexing.find(index.id()).isEmpty()) {
                DataFile.delete(table.directory(), files);
                throw new UserError(
                        "'%s' was dropped, or created anew, while it was being built."
                                .formatted(name));
            }
            indexing = indexing.finish(index.id(), table.clock().millis());
        }
        return metadata.with(metadata.definition(), indexing);
    }
}
