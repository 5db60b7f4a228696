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
import org.apache.paimon.manifest.FileKind;

/** Removes the snapshots of a table that nobody needs, and the files that only they refer to. */
public final class History {
    /** Other engines take no leases, so a snapshot stays a little longer than ours need it. */
    private static final Duration GRACE = Duration.ofMinutes(10);

    private static final int GRACE_SNAPSHOTS = 10;

    /** Longer than a job takes to recover, in which time no lease protects its new files. */
    private static final Duration ORPHAN_AGE = Duration.ofDays(1);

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
        Location last = sweepMark().exists() ? sweepMark() : table.schemas().file(0);
        return last.modifiedMillis() < orphanCutoff();
    }

    /** Removes the files that no snapshot refers to and that no running work can have written. */
    public void removeOrphans() throws IOException {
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
                directory.files().overwriteHintFile(sweepMark().path(), "");
                new Orphans(times.firstKey(), table.snapshot()).removeOlderThan(cutoff);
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

    private Location sweepMark() {
        return directory.resolve("lease/swept");
    }

    private long orphanCutoff() {
        return table.clock().millis() - ORPHAN_AGE.toMillis();
    }
}
