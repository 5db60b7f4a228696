package dev.mullion.store.table;

import dev.mullion.columnar.UserError;
import dev.mullion.store.io.Json;
import dev.mullion.store.io.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.ManifestEntry;
import org.jspecify.annotations.Nullable;

/** One attempt to publish a change as the snapshot after its parent. */
final class Commit {
    private static final String USER = "mullion";

    private final Table table;
    private final @Nullable TableSnapshot parent;
    private final Table.Change change;
    private final long id;
    private final Ledger ledger;
    private final Set<Integer> livePartitions;
    private final List<DataFile> added;
    private final Map<String, DataFile> removed = new LinkedHashMap<>();
    private final Map<Integer, Long> rows = new TreeMap<>();

    Commit(Table table, @Nullable TableSnapshot parent, Table.Change change) {
        this.table = table;
        this.parent = parent;
        this.change = change;
        id = parent == null ? Snapshot.FIRST_SNAPSHOT_ID : parent.id() + 1;
        ledger =
                Objects.requireNonNullElse(
                        change.ledger(), parent == null ? Ledger.EMPTY : parent.ledger());
        livePartitions = change.metadata().livePartitionIds();
        added = change.added();
        change.removed().forEach(file -> removed.put(file.name(), file));
        if (parent != null) {
            rows.putAll(parent.summary().rows());
            followLayout(parent);
        }
        count(added, 1);
        count(removed.values(), -1);
        rows.values().removeIf(count -> count == 0);
    }

    /** Returns null if a rival has published first. */
    @Nullable TableSnapshot publish() throws IOException {
        Set<Integer> partitions = TableSnapshot.storedPartitionIds(change.metadata(), ledger);
        if (!added.stream().allMatch(file -> partitions.contains(file.bucket().partition()))) {
            throw new UserError(
                    "A partition was dropped while this statement wrote to it, so nothing was changed. Run it again.");
        }
        added.forEach(this::checkExists);
        long schemaId =
                table.schemas()
                        .extend(
                                parent == null ? null : parent.manifests().schema(),
                                change.metadata());
        Manifests manifests = table.schemas().manifests(schemaId);
        List<ManifestEntry> delta = new ArrayList<>();
        if (parent != null) {
            parent.entries(removed.values())
                    .forEach(entry -> delta.add(ManifestEntries.removed(entry)));
        }
        added.forEach(file -> delta.add(manifests.entries().added(file)));
        Manifests.Draft draft =
                manifests.prepare(parent == null ? List.of() : parent.listed(), delta);
        long lastChange = parent != null && change.upkeep() ? parent.lastChange() : id;
        Summary summary = new Summary(Json.FORMAT_VERSION, lastChange, rows, ledger);
        Snapshot next = snapshot(schemaId, draft, delta, summary);
        if (!table.versions().publish(id, next.toJson())) {
            manifests.delete(draft.written());
            return null;
        }
        return new TableSnapshot(table, next, change.metadata(), summary, draft.listed());
    }

    /** Removes the files of indexes and partitions that are gone, and counts those that move. */
    private void followLayout(TableSnapshot before) {
        Set<Integer> indexes = change.metadata().indexing().ids();
        for (int index : before.metadata().indexing().ids()) {
            if (!indexes.contains(index)) {
                before.storedFiles(index).forEach(file -> removed.put(file.name(), file));
            }
        }
        Set<Integer> wasLive = before.metadata().livePartitionIds();
        Set<Integer> kept = TableSnapshot.storedPartitionIds(change.metadata(), ledger);
        for (int partition : before.storedPartitionIds()) {
            if (!kept.contains(partition)) {
                before.partitionFiles(partition).forEach(file -> removed.put(file.name(), file));
            }
            if (wasLive.contains(partition) != livePartitions.contains(partition)) {
                long sign = wasLive.contains(partition) ? -1 : 1;
                before.partitionFiles(partition).forEach(file -> count(file, sign));
            }
        }
    }

    private void count(Collection<DataFile> files, long sign) {
        files.stream()
                .filter(file -> livePartitions.contains(file.bucket().partition()))
                .forEach(file -> count(file, sign));
    }

    private void count(DataFile file, long sign) {
        rows.merge(file.bucket().index(), sign * file.rows(), Long::sum);
    }

    private void checkExists(DataFile file) {
        Location location = table.directory().resolve(file.path());
        if (!location.exists()) {
            throw new UserError(
                    "%s was removed before it was committed, so nothing was changed. Run the statement again."
                            .formatted(location));
        }
    }

    private Snapshot snapshot(
            long schemaId, Manifests.Draft draft, List<ManifestEntry> delta, Summary summary) {
        long deltaRows =
                ManifestEntry.recordCountAdd(delta) - ManifestEntry.recordCountDelete(delta);
        Snapshot.CommitKind kind =
                removed.isEmpty() ? Snapshot.CommitKind.APPEND : Snapshot.CommitKind.OVERWRITE;
        return new Snapshot(
                id,
                schemaId,
                draft.baseList().getLeft(),
                draft.baseList().getRight(),
                draft.deltaList().getLeft(),
                draft.deltaList().getRight(),
                /* changelog list */ null,
                /* its size */ null,
                /* index manifest */ null,
                USER,
                /* writer version */ null,
                /* commit identifier */ id,
                change.upkeep() ? Snapshot.CommitKind.COMPACT : kind,
                table.clock().millis(),
                (parent == null ? 0 : parent.stored().totalRecordCount()) + deltaRows,
                deltaRows,
                /* changelog rows */ null,
                /* watermark */ null,
                /* statistics */ null,
                Map.of(
                        TableSnapshot.METADATA_PROPERTY, Json.write(change.metadata()),
                        TableSnapshot.SUMMARY_PROPERTY, Json.write(summary)),
                /* next row id */ null,
                /* operation */ null);
    }
}
