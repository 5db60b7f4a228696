package dev.mullion.store.table;

import dev.mullion.store.io.Location;
import dev.mullion.store.io.Seal;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;
import org.jspecify.annotations.Nullable;

/** A table's Paimon schemas. Each has all the physical columns of the one before. */
final class Schemas {

    private final Location table;
    private final Map<Long, Manifests> manifests = new ConcurrentHashMap<>();

    Schemas(Location table) {
        this.table = table;
    }

    Manifests manifests(long schemaId) {
        return manifests.computeIfAbsent(
                schemaId, id -> new Manifests(table, TableSchema.fromJson(file(id).readSealed())));
    }

    /** The id of a schema for {@code metadata}: the parent's if that serves, or else a new one. */
    long extend(@Nullable TableSchema parent, TableMetadata metadata) throws IOException {
        TableSchema wanted = PaimonLayout.schema(metadata);
        NavigableMap<Integer, DataField> fields = new TreeMap<>(wanted.idToFieldMap());
        long id = 0;
        if (parent != null) {
            fields.putAll(parent.idToFieldMap());
            if (fields.size() == parent.fields().size()) {
                return parent.id();
            }
            id = parent.id() + 1;
        }
        // The schema of a commit that lost its race keeps its id, and is never referred to.
        for (; ; id++) {
            TableSchema schema =
                    new TableSchema(
                            id,
                            List.copyOf(fields.values()),
                            fields.lastKey(),
                            wanted.partitionKeys(),
                            List.of(),
                            wanted.options(),
                            "");
            if (table.files().tryToWriteAtomic(file(id).path(), Seal.close(schema.toString()))) {
                return id;
            }
        }
    }

    Location file(long id) {
        return table.resolve("schema/schema-" + id);
    }
}
