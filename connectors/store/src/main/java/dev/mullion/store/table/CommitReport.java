package dev.mullion.store.table;

import dev.mullion.store.activity.Activity;
import dev.mullion.store.activity.Count;
import dev.mullion.store.routine.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts and logs what a published commit has done. */
public final class CommitReport {
    private static final Logger LOG = LoggerFactory.getLogger(CommitReport.class);
    private static final int PARTITIONS_LISTED = 20;

    private final TableSnapshot before;
    private final TableSnapshot after;

    CommitReport(TableSnapshot before, TableSnapshot after) {
        this.before = before;
        this.after = after;
    }

    /** Updates a table's share of the live files and partitions. */
    public static void measure(TableSnapshot snapshot) {
        long files =
                snapshot.listed().stream()
                        .map(Manifest::meta)
                        .mapToLong(meta -> meta.numAddedFiles() - meta.numDeletedFiles())
                        .sum();
        Table table = snapshot.table();
        Activity.noteTable(
                table.id(),
                new Activity.Size(
                        table.directory().identity(), snapshot.id(), files, partitions(snapshot)));
    }

    static void ofNewTable(TableSnapshot first) {
        Count.PARTITIONS_CREATED.add(partitions(first));
        measure(first);
    }

    void make(Table.Change change, Duration time) {
        Count.COMMITS.add(1);
        Count.COMMIT_MILLIS.add(time.toMillis());
        measure(after);
        // Finding the name costs a read of the catalog.
        String table = LOG.isInfoEnabled() ? after.table().name() : "";
        LOG.info(
                "{} {} as snapshot {}: {} files added ({} rows, {} bytes), {} removed, in {} ms.",
                change.upkeep() && !change.removed().isEmpty() ? "Compacted" : "Committed",
                table,
                after.id(),
                change.added().size(),
                change.added().stream().mapToLong(DataFile::rows).sum(),
                change.added().stream().mapToLong(DataFile::bytes).sum(),
                change.removed().size(),
                time.toMillis());
        reportPartitions(Count.PARTITIONS_DROPPED, "Dropped", table, onlyIn(before, after));
        reportPartitions(Count.PARTITIONS_CREATED, "Created", table, onlyIn(after, before));
        after.metadata().progress().forEach((job, now) -> reportState(job, now, table));
    }

    private void reportState(String job, Progress now, String table) {
        Progress earlier = before.metadata().progress().getOrDefault(job, Progress.NONE);
        if (now.pause() != null && earlier.pause() == null) {
            Count.ROUTINE_LOAD_PAUSES.add(1);
        }
        if (!state(now).equals(state(earlier))) {
            LOG.info("Routine Load {} into {} is {}", job, table, state(now));
        }
    }

    private static String state(Progress job) {
        if (job.pause() != null) {
            return "PAUSED: " + job.pause().reason();
        }
        return job.runner() == null
                ? "NEED_SCHEDULE."
                : "RUNNING in " + job.runner().process() + ".";
    }

    private static void reportPartitions(
            Count count, String verb, String table, List<String> names) {
        if (!names.isEmpty()) {
            count.add(names.size());
            LOG.info(
                    "{} {} partitions of {}: {}{}",
                    verb,
                    names.size(),
                    table,
                    String.join(", ", names.stream().limit(PARTITIONS_LISTED).toList()),
                    names.size() > PARTITIONS_LISTED ? ", ..." : ".");
        }
    }

    private static List<String> onlyIn(TableSnapshot one, TableSnapshot other) {
        Set<Integer> shared = other.metadata().livePartitionIds();
        return one.metadata().partitions().stream()
                .filter(partition -> !shared.contains(partition.id()))
                .map(TableMetadata.Partition::name)
                .toList();
    }

    private static int partitions(TableSnapshot snapshot) {
        return snapshot.definition().partitioning().partitioned()
                ? snapshot.metadata().partitions().size()
                : 0;
    }
}
