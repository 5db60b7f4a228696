package dev.mullion.store.table;

import dev.mullion.store.io.Location;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.lease.LeaseScope;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.manifest.FileKind;

/** Removes the snapshots of a table that nobody needs, and the files that only they refer to. */
public final class History {
    /** Other engines take no leases, so a snapshot stays a little longer than ours need it. */
    private static final Duration GRACE = Duration.ofMinutes(10);

    private static final int GRACE_SNAPSHOTS = 10;

    /** Longer than a job takes to recover, in which time no lease protects its new files. */
    private static final Duration ORPHAN_AGE = Duration.ofDays(1);

    private static final Set<String> NEVER_SWEPT = Set.of("snapshot", "schema", "lease");

    private final Table table;
    private final Location directory;

    public History(Table table) {
        this.table = table;
        directory = table.directory();
    }

    /** Expires at most {@code limit} snapshots. Young ones go in batches, which is cheaper. */
    public void expire(int limit) throws IOException {
        NavigableMap<Long, Long> times = table.versions().list();
        long oldest = times.firstKey();
        long kept =
                times.size() >= 2 * GRACE_SNAPSHOTS
                        ? times.lastKey() - GRACE_SNAPSHOTS + 1
                        : oldest;
        long cutoff = table.clock().millis() - GRACE.toMillis();
        while (times.getOrDefault(kept + 1, cutoff) < cutoff) {
            kept++;
        }
        if (kept > oldest) {
            kept = table.leases().oldestNeeded(Math.min(kept, oldest + limit));
        }
        if (kept > oldest) {
            Lease exclusive = table.leases().excludeBefore(kept).orElse(null);
            if (exclusive != null) {
                try (exclusive) {
                    removeBefore(kept);
                }
            }
        }
    }

    /** Whether a day has passed since {@link #removeOrphans} last ran. */
    public boolean orphansDue() {
        Location last = sweepMark().exists() ? sweepMark() : directory.resolve("schema/schema-0");
        return last.modifiedMillis() < orphanCutoff();
    }

    /** Removes the files that no snapshot refers to and that no running work can have written. */
    public void removeOrphans() throws IOException {
        directory.files().overwriteHintFile(sweepMark().path(), "");
        NavigableMap<Long, Long> times = table.versions().list();
        long cutoff = orphanCutoff();
        if (table.leases().inUse()) {
            // Running work wrote its files after the snapshot that it has leased.
            long needed = table.leases().oldestNeeded(times.lastKey());
            cutoff = Math.min(cutoff, times.getOrDefault(needed, 0L));
        }
        LeaseScope scope = LeaseScope.open();
        try (scope;
                Lease lease = table.leases().take(times.firstKey()).orElse(null)) {
            if (lease != null && table.versions().has(times.firstKey())) {
                TableSnapshot head = table.snapshot();
                Set<String> used = usedNames(times.firstKey(), head);
                Set<Integer> partitions = head.storedPartitionIds();
                Set<Location> live = new HashSet<>();
                for (int index : head.metadata().indexing().ids()) {
                    partitions.forEach(partition -> live.add(partitionDirectory(index, partition)));
                }
                Orphans orphans = new Orphans(used, live, cutoff);
                for (FileStatus child : directory.list()) {
                    String name = child.getPath().getName();
                    if (child.isDir() && !NEVER_SWEPT.contains(name)) {
                        orphans.sweep(directory.resolve(name), false);
                    }
                }
            }
        }
    }

    /** Snapshots go first: after a crash the rest are orphans, not holes in a snapshot. */
    private void removeBefore(long kept) throws IOException {
        if (!table.versions().has(kept - 1)) {
            return;
        }
        Snapshot survivor = table.stored(kept);
        Manifests manifests = table.schemas().manifests(survivor.schemaId());
        Set<String> names = new HashSet<>();
        List<DataFile> files = new ArrayList<>(manifests.delta(survivor, FileKind.DELETE));
        for (long number : table.versions().list().headMap(kept).keySet()) {
            Snapshot expired = table.stored(number);
            manifests.names(expired).forEach(names::add);
            files.addAll(manifests.delta(expired, FileKind.DELETE));
        }
        manifests.names(survivor).forEach(names::remove);
        table.versions().removeBefore(kept);
        DataFile.delete(directory, files);
        manifests.delete(names);
    }

    private Set<String> usedNames(long oldest, TableSnapshot head) {
        Set<String> used = new HashSet<>();
        head.listed()
                .forEach(
                        manifest ->
                                manifest.entries()
                                        .forEach(entry -> used.add(ManifestEntries.name(entry))));
        for (long number = oldest; number <= head.id(); number++) {
            Snapshot snapshot = table.stored(number);
            head.manifests().names(snapshot).forEach(used::add);
            head.manifests()
                    .delta(snapshot, FileKind.DELETE)
                    .forEach(file -> used.add(file.name()));
        }
        return used;
    }

    private Location partitionDirectory(int index, int partition) {
        String file = PaimonLayout.path(new DataFile.Bucket(index, partition, 0, 1), "file");
        return new Location(
                directory.files(), directory.resolve(file).path().getParent().getParent());
    }

    private Location sweepMark() {
        return directory.resolve("lease/swept");
    }

    private long orphanCutoff() {
        return table.clock().millis() - ORPHAN_AGE.toMillis();
    }

    /**
     * @param live the directories of the partitions, which stay when empty since loads write there
     */
    private record Orphans(Set<String> used, Set<Location> live, long cutoff) {
        void sweep(Location parent, boolean inLive) throws IOException {
            for (FileStatus status : parent.list()) {
                Location child = parent.resolve(status.getPath().getName());
                boolean needed = used.contains(status.getPath().getName());
                if (status.isDir()) {
                    boolean isLive = inLive || live.contains(child);
                    sweep(child, isLive);
                    needed = isLive || !child.list().isEmpty();
                }
                if (!needed && status.getModificationTime() < cutoff) {
                    child.delete();
                }
            }
        }
    }
}
