package dev.mullion.store.table;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Json;
import dev.mullion.store.io.Location;
import dev.mullion.store.table.TableMetadata.LoadRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.paimon.Snapshot;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.utils.SnapshotManager;
import org.jspecify.annotations.Nullable;

/** A stored table: a line of snapshots, each made from the last by one compare-and-set commit. */
public final class Table {
    private static final String METADATA_PROPERTY = "mullion.table";

    private final String id;
    private final Location directory;
    private final Clock clock;
    private final SnapshotManager snapshots;
    private final Map<Long, Manifests> manifestsBySchema = new ConcurrentHashMap<>();
    private volatile @Nullable TableSnapshot lastSeen;

    /** What one commit does. */
    public record Change(TableMetadata metadata, List<DataFile> added, List<DataFile> removed) {}

    public Table(String id, Location directory, Clock clock) {
        this.id = id;
        this.directory = directory;
        this.clock = clock;
        snapshots = new SnapshotManager(directory.files(), directory.path(), null, null, null);
    }

    public String id() {
        return id;
    }

    public Location directory() {
        return directory;
    }

    /** Writes the schema and first snapshot of a table that does not exist yet. */
    public void create(TableDefinition definition) {
        TableMetadata metadata = TableMetadata.initial(definition);
        TableSchema schema = PaimonLayout.schema(metadata);
        try {
            directory.files().writeFile(schemaFile(schema.id()).path(), schema.toString(), false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        publish(manifests(schema.id()), null, new Change(metadata, List.of(), List.of()));
    }

    /** The newest snapshot. */
    public TableSnapshot snapshot() {
        Long newest = snapshots.latestSnapshotIdFromFileSystem();
        if (newest == null) {
            throw new UserError(
                    "The table in %s has no snapshots: it was dropped, or its files were removed."
                            .formatted(directory));
        }
        TableSnapshot snapshot = lastSeen;
        if (snapshot == null || snapshot.id() != newest) {
            snapshot = snapshot(newest);
            lastSeen = snapshot;
        }
        return snapshot;
    }

    /**
     * Makes the change that {@code plan} derives from the newest snapshot, if any. When a rival
     * commits first, the plan is asked again.
     */
    public TableSnapshot commit(Function<TableSnapshot, Optional<Change>> plan) {
        while (true) {
            TableSnapshot head = snapshot();
            Optional<Change> change = plan.apply(head);
            if (change.isEmpty()) {
                return head;
            }
            Snapshot parent = head.stored();
            TableSnapshot next = publish(manifests(parent.schemaId()), parent, change.get());
            if (next != null) {
                return next;
            }
        }
    }

    public void truncate() {
        commit(head -> Optional.of(new Change(head.metadata(), List.of(), head.files())));
    }

    /**
     * What a load had committed as of {@code head}.
     *
     * @param since a snapshot from before the load began, where the search may stop
     */
    public Optional<LoadRecord> findLoad(TableSnapshot head, String loadId, long since) {
        List<LoadRecord> loads = head.metadata().loads();
        while (true) {
            Optional<LoadRecord> found =
                    loads.stream().filter(load -> load.id().equals(loadId)).findFirst();
            if (found.isPresent() || loads.size() < TableMetadata.LOADS_KEPT) {
                return found;
            }
            long earlier = loads.get(loads.size() - 1).snapshot() - 1;
            if (earlier <= since) {
                return Optional.empty();
            }
            loads = snapshot(earlier).metadata().loads();
        }
    }

    Manifests manifests(long schemaId) {
        return manifestsBySchema.computeIfAbsent(
                schemaId,
                key -> new Manifests(directory, read(schemaFile(key), TableSchema::fromJson)));
    }

    private TableSnapshot snapshot(long number) {
        Location file = new Location(directory.files(), snapshots.snapshotPath(number));
        Snapshot stored = read(file, Snapshot::fromJson);
        String metadata =
                Objects.requireNonNullElse(stored.properties(), Map.<String, String>of())
                        .get(METADATA_PROPERTY);
        if (metadata == null) {
            throw new UserError(
                    file + " was written by another engine. Only Mullion may write to its tables.");
        }
        return new TableSnapshot(this, stored, Json.read(metadata, TableMetadata.class, file));
    }

    /** Returns null if a rival has published a snapshot after {@code parent}. */
    private @Nullable TableSnapshot publish(
            Manifests manifests, @Nullable Snapshot parent, Change change) {
        Map<String, String> properties = Map.of(METADATA_PROPERTY, Json.write(change.metadata()));
        Snapshot next =
                manifests.prepare(
                        parent, change.added(), change.removed(), properties, clock.millis());
        try {
            if (!directory
                    .files()
                    .tryToWriteAtomic(snapshots.snapshotPath(next.id()), next.toJson())) {
                manifests.discard(next);
                return null;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            snapshots.commitLatestHint(next.id());
        } catch (IOException | UncheckedIOException ignored) {
            // The change is committed, and readers look past a stale hint.
        }
        TableSnapshot published = new TableSnapshot(this, next, change.metadata());
        lastSeen = published;
        return published;
    }

    private Location schemaFile(long schemaId) {
        return directory.resolve("schema/schema-" + schemaId);
    }

    private static <T> T read(Location file, Function<String, T> parser) {
        try {
            return parser.apply(file.files().readFileUtf8(file.path()));
        } catch (IOException | RuntimeException e) {
            throw FileErrors.damaged(file, e);
        }
    }
}
