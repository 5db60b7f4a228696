package dev.mullion.store.table;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What other commits have done to a table since a snapshot. Each is looked at once, so that another
 * attempt to commit costs little.
 */
public final class Rivals {
    private final long since;
    private final Set<DataFile.Bucket> loaded = new HashSet<>();
    private final Set<DataFile.Bucket> replaced = new HashSet<>();

    /** Where a change can no longer be put right after {@code since}. */
    private final Set<DataFile.Bucket> closed = new HashSet<>();

    private long seen;

    public Rivals(long since) {
        this.since = since;
        seen = since;
    }

    /** Takes in the commits up to {@code head}. */
    public Rivals upTo(TableSnapshot head) {
        for (; seen < head.id(); seen++) {
            note(seen + 1 == head.id() ? head : head.table().snapshot(seen + 1));
        }
        return this;
    }

    /** Whether rows of a base bucket were removed, as by DELETE, TRUNCATE or an overwrite. */
    public boolean replaced(DataFile.Bucket bucket) {
        return replaced.contains(bucket);
    }

    /** Whether the rows of one of the partitions have changed in any way. */
    public boolean changed(Set<Integer> partitions) {
        return Stream.concat(loaded.stream(), replaced.stream())
                .anyMatch(bucket -> partitions.contains(bucket.partition()));
    }

    /**
     * Fails unless a change to some base buckets can still count as made right after the snapshot
     * that it read. Plain loads since then are no obstacle: they stay newer.
     *
     * @param read the metadata of that snapshot
     */
    public void checkStillAfter(
            TableMetadata read, TableSnapshot head, Collection<DataFile.Bucket> buckets) {
        upTo(head);
        Set<Integer> partitions = head.metadata().livePartitionIds();
        if (!read.indexing().ids().equals(head.metadata().indexing().ids())
                || buckets.stream()
                        .anyMatch(
                                bucket ->
                                        replaced.contains(bucket)
                                                || closed.contains(bucket)
                                                || !partitions.contains(bucket.partition()))) {
            throw new Conflict();
        }
    }

    private void note(TableSnapshot commit) {
        if (commit.isUpkeep()) {
            List<DataFile> merged = commit.removed();
            Set<DataFile.Bucket> older = buckets(merged, file -> file.firstSnapshot() <= since);
            older.retainAll(buckets(merged, file -> file.lastSnapshot() > since));
            older.forEach(bucket -> closed.add(bucket.inIndex(TableMetadata.BASE_ID)));
            return;
        }
        Predicate<DataFile> inBase = file -> file.bucket().index() == TableMetadata.BASE_ID;
        Set<DataFile.Bucket> added = buckets(commit.added(), inBase);
        loaded.addAll(added);
        // The base may have no file left to remove, if compaction has found only tombstones in it.
        Set<Integer> indexes = commit.metadata().indexing().ids();
        buckets(commit.removed(), file -> indexes.contains(file.bucket().index()))
                .forEach(bucket -> replaced.add(bucket.inIndex(TableMetadata.BASE_ID)));
        if (commit.metadata().loads().stream()
                .anyMatch(load -> load.snapshot() == commit.id() && load.derived())) {
            closed.addAll(added);
        }
    }

    private static Set<DataFile.Bucket> buckets(List<DataFile> files, Predicate<DataFile> wanted) {
        return files.stream()
                .filter(wanted)
                .map(DataFile::bucket)
                .collect(Collectors.toCollection(HashSet::new));
    }
}
