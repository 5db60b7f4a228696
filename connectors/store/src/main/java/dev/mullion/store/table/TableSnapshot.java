package dev.mullion.store.table;

import dev.mullion.store.definition.TableDefinition;
import java.util.List;
import org.apache.paimon.Snapshot;
import org.jspecify.annotations.Nullable;

/** A table as one commit left it. Later commits do not change what it shows. */
public final class TableSnapshot {
    private final Table table;
    private final Snapshot stored;
    private final TableMetadata metadata;
    private @Nullable List<DataFile> files;

    TableSnapshot(Table table, Snapshot stored, TableMetadata metadata) {
        this.table = table;
        this.stored = stored;
        this.metadata = metadata;
    }

    public Table table() {
        return table;
    }

    public long id() {
        return stored.id();
    }

    public TableMetadata metadata() {
        return metadata;
    }

    public TableDefinition definition() {
        return metadata.definition();
    }

    public long rowCount() {
        return stored.totalRecordCount();
    }

    /** The live files, oldest first. */
    public synchronized List<DataFile> files() {
        if (files == null) {
            files = rowCount() == 0 ? List.of() : table.manifests(stored.schemaId()).files(stored);
        }
        return files;
    }

    Snapshot stored() {
        return stored;
    }
}
