package dev.mullion.store.load;

import dev.mullion.columnar.UserError;
import dev.mullion.store.Warehouse;
import dev.mullion.store.activity.Count;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.routine.Advance;
import dev.mullion.store.routine.Progress;
import dev.mullion.store.table.Conflict;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.Rivals;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableMetadata.LoadRecord;
import dev.mullion.store.table.TableSnapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the files of all of a load's writers visible at once, and only once. */
public final class LoadCommit {
    private final LoadPlan plan;
    private final long checkpoint;
    private final List<LoadPart> parts;
    private final List<Advance> advances;
    private final List<PartFitter> placements;
    private final Rivals rivals;

    /** The files of the latest attempt, or null if that found nothing to do. */
    private @Nullable List<DataFile> listed;

    private LoadCommit(
            LoadPlan plan, long checkpoint, List<LoadPart> parts, List<Advance> advances) {
        this.plan = plan;
        this.checkpoint = checkpoint;
        this.advances = advances;
        this.parts = parts.stream().sorted(Comparator.comparingInt(LoadPart::worker)).toList();
        placements = this.parts.stream().map(PartFitter::new).toList();
        rivals = new Rivals(plan.snapshot());
    }

    /**
     * Commits the parts, unless the load has already committed this checkpoint or a later one. A
     * load that is not a stream has one checkpoint.
     */
    public static void commit(
            Warehouse warehouse, LoadPlan plan, long checkpoint, List<LoadPart> parts) {
        commit(warehouse, plan, checkpoint, parts, List.of());
    }

    /** Likewise, together with how far the parts' source was read. */
    public static void commit(
            Warehouse warehouse,
            LoadPlan plan,
            long checkpoint,
            List<LoadPart> parts,
            List<Advance> advances) {
        if (!plan.options().stream() || !parts.isEmpty() || !advances.isEmpty()) {
            LoadCommit commit = new LoadCommit(plan, checkpoint, parts, advances);
            warehouse.table(plan.tableId()).commit(commit::attempt);
            if (commit.listed != null) {
                commit.count(commit.listed);
                commit.deleteAllBut(commit.listed);
            }
        }
        if (plan.createsTable()) {
            publish(warehouse, plan);
        }
    }

    private static void publish(Warehouse warehouse, LoadPlan plan) {
        if (!warehouse.publishTable(plan.tableId(), plan.name())) {
            LeaseScope scope = LeaseScope.open();
            try (scope) {
                if (plan.options().label() != null) {
                    plan.checkLabel(warehouse.table(plan.name()).snapshot());
                }
            }
            throw Warehouse.taken(plan.name());
        }
    }

    private Optional<Table.Change> attempt(TableSnapshot head) {
        listed = null;
        Optional<LoadRecord> earlier = earlier(head);
        long rows = parts.stream().mapToLong(LoadPart::rows).sum();
        long skipped = parts.stream().mapToLong(LoadPart::skipped).sum();
        if (earlier.isPresent()
                && (earlier.get().checkpoint() >= checkpoint
                        || (rows + skipped == 0 && advances.isEmpty()))) {
            return Optional.empty();
        }
        LoadRecord load =
                new LoadRecord(
                        plan.id(),
                        checkpoint,
                        head.id() + 1,
                        earlier.map(LoadRecord::rows).orElse(0L) + rows,
                        earlier.map(LoadRecord::skipped).orElse(0L) + skipped,
                        plan.changesRows());
        try {
            Table.Change change = change(head, load, earlier.isEmpty());
            listed = change.added();
            return Optional.of(change);
        } catch (UserError | Conflict | Progress.Superseded refusal) {
            if (!isRestorable()) {
                deleteAllBut(List.of());
            }
            throw refusal;
        }
    }

    /** Whether the parts are in a checkpoint, from which a later job can still commit them. */
    private boolean isRestorable() {
        return plan.options().stream() && advances.isEmpty();
    }

    private Optional<LoadRecord> earlier(TableSnapshot head) {
        if (isRestorable()) {
            return StreamLog.find(
                    head, plan.id(), parts.stream().mapToLong(LoadPart::seen).min().orElseThrow());
        }
        // Of a stream only the newest snapshot is at hand. An older repeat fails on its progress.
        return head.table()
                .findLoad(head, plan.id(), plan.options().stream() ? head.id() : plan.snapshot());
    }

    private Table.Change change(TableSnapshot head, LoadRecord load, boolean first) {
        checkTolerance(load);
        if (first) {
            plan.checkLabel(head);
        }
        Map<String, Progress> progress =
                Progress.after(
                        head.metadata().progress(),
                        advances,
                        head.metadata(),
                        head.table().clock().millis());
        if (plan.changesRows()) {
            Set<DataFile.Bucket> buckets =
                    parts.stream()
                            .flatMap(part -> part.files().stream())
                            .map(file -> file.bucket().inIndex(TableMetadata.BASE_ID))
                            .collect(Collectors.toSet());
            rivals.checkStillAfter(plan.table(), head, buckets);
        }
        AutoPartitions partitions = new AutoPartitions(head.metadata(), plan.table());
        List<DataFile> added = new ArrayList<>();
        placements.forEach(placement -> added.addAll(placement.on(head, partitions)));
        List<DataFile> removed =
                first && plan.options().overwrite() ? overwritten(head, added) : List.of();
        return new Table.Change(
                noting(load, head, partitions.metadata()).withProgress(progress),
                plan.changesRows()
                        ? DataFile.afterSnapshot(plan.snapshot(), added)
                        : DataFile.inSnapshot(head.id() + 1, added),
                removed);
    }

    private TableMetadata noting(LoadRecord load, TableSnapshot head, TableMetadata table) {
        if (isRestorable()) {
            return table.withIntake(StreamLog.noting(table.intake(), load));
        }
        String label = plan.options().label();
        return (label == null
                        ? table
                        : table.withIntake(new Labels(head).adding(label, load.rows())))
                .withLoad(load);
    }

    private void count(List<DataFile> committed) {
        Count.LOAD_COMMITS.add(1);
        Count.LOAD_FILES.add(committed.size());
        committed.forEach(file -> Count.LOAD_BYTES.add(file.bytes()));
        for (LoadPart part : parts) {
            Count.LOAD_ROWS.add(part.rows());
            Count.LOAD_SKIPPED_ROWS.add(part.skipped());
        }
        for (Advance advance : advances) {
            Count.ROUTINE_LOAD_BYTES.add(advance.counts().bytes());
            Count.ROUTINE_LOAD_ROWS.add(advance.counts().loaded());
            Count.ROUTINE_LOAD_ERROR_ROWS.add(advance.counts().errors());
            Count.ROUTINE_LOAD_UNSELECTED_ROWS.add(advance.counts().unselected());
        }
    }

    private void deleteAllBut(List<DataFile> files) {
        Set<String> kept = files.stream().map(DataFile::name).collect(Collectors.toSet());
        List<DataFile> unused =
                placements.stream()
                        .flatMap(PartFitter::written)
                        .filter(file -> !kept.contains(file.name()))
                        .toList();
        if (!unused.isEmpty()) {
            DataFile.delete(plan.tableDirectory(), unused);
        }
    }

    private List<DataFile> overwritten(TableSnapshot head, List<DataFile> added) {
        Set<Integer> loaded =
                added.stream().map(file -> file.bucket().partition()).collect(Collectors.toSet());
        Set<Integer> named = plan.options().onlyLoadedPartitions() ? loaded : plan.partitions();
        Set<Integer> replaced =
                head.metadata().livePartitionIds().stream()
                        .filter(id -> named == null || named.contains(id))
                        .collect(Collectors.toSet());
        if (plan.kind() == LoadPlan.Kind.REWRITE && changedSinceRead(head, replaced)) {
            throw new UserError(
                    ("Table '%s' was changed while this statement read it. Overwriting it would"
                                    + " lose that change, so nothing was loaded. Run the statement again.")
                            .formatted(plan.name()));
        }
        return replaced.stream().flatMap(id -> head.partitionFiles(id).stream()).toList();
    }

    /** A recovered partition brings rows that were not read, though its commit added no file. */
    private boolean changedSinceRead(TableSnapshot head, Set<Integer> partitions) {
        Set<Integer> read = plan.table().livePartitionIds();
        return rivals.upTo(head).changed(partitions)
                || partitions.stream()
                        .anyMatch(id -> !read.contains(id) && !head.partitionFiles(id).isEmpty());
    }

    private void checkTolerance(LoadRecord load) {
        long total = load.rows() + load.skipped();
        if (load.skipped() > 0
                && (double) load.skipped() / total > plan.options().maxFilterRatio()) {
            String example =
                    parts.stream()
                            .flatMap(part -> Stream.ofNullable(part.firstProblem()))
                            .findFirst()
                            .orElse("");
            throw new UserError(
                    ("%d of %d rows do not fit, which is more than the max filter ratio of %s, so"
                                    + " %s. %s. All of them are listed in %s.")
                            .formatted(
                                    load.skipped(),
                                    total,
                                    plan.options().maxFilterRatio(),
                                    plan.options().stream()
                                            ? "the stream has stopped"
                                            : "nothing was loaded",
                                    example,
                                    plan.skippedRowsDirectory()));
        }
    }
}
