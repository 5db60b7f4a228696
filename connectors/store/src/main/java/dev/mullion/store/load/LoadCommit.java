package dev.mullion.store.load;

import dev.mullion.columnar.UserError;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.Bounds;
import dev.mullion.store.index.BucketTask;
import dev.mullion.store.table.Conflict;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.Indexing;
import dev.mullion.store.table.Rivals;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableMetadata.LoadRecord;
import dev.mullion.store.table.TableSnapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes the files of all of a load's writers visible at once, and only once. */
public final class LoadCommit {
    private final LoadPlan plan;
    private final long checkpoint;
    private final List<LoadPart> parts;

    /** For each part its files, and those derived here for indexes that it did not know of. */
    private final List<List<DataFile>> files = new ArrayList<>();

    private final Set<Integer> covered = new HashSet<>();
    private final Rivals rivals;

    private LoadCommit(LoadPlan plan, long checkpoint, List<LoadPart> parts) {
        this.plan = plan;
        this.checkpoint = checkpoint;
        this.parts = parts.stream().sorted(Comparator.comparingInt(LoadPart::worker)).toList();
        this.parts.forEach(part -> files.add(new ArrayList<>(part.files())));
        covered.addAll(plan.table().indexing().ids());
        rivals = new Rivals(plan.snapshot());
    }

    /**
     * Commits the parts, unless the load has already committed this checkpoint or a later one. A
     * load that is not a stream has one checkpoint.
     *
     * @return a snapshot that has them
     */
    public static TableSnapshot commit(
            Warehouse warehouse, LoadPlan plan, long checkpoint, List<LoadPart> parts) {
        TableSnapshot result =
                warehouse
                        .table(plan.tableId())
                        .commit(new LoadCommit(plan, checkpoint, parts)::attempt);
        if (plan.createsTable() && !warehouse.publishTable(plan.tableId(), plan.name())) {
            throw Warehouse.taken(plan.name());
        }
        return result;
    }

    private Optional<Table.Change> attempt(TableSnapshot head) {
        Optional<LoadRecord> earlier = head.table().findLoad(head, plan.id(), plan.snapshot());
        long rows = parts.stream().mapToLong(LoadPart::rows).sum();
        long skipped = parts.stream().mapToLong(LoadPart::skipped).sum();
        if (earlier.isPresent()
                && (earlier.get().checkpoint() >= checkpoint || rows + skipped == 0)) {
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
            return Optional.of(change(head, load, earlier.isEmpty()));
        } catch (UserError | Conflict refusal) {
            files.forEach(list -> DataFile.delete(plan.tableDirectory(), list));
            throw refusal;
        }
    }

    private Table.Change change(TableSnapshot head, LoadRecord load, boolean first) {
        checkTolerance(load);
        if (plan.changesRows()) {
            Set<DataFile.Bucket> buckets =
                    files.stream()
                            .flatMap(List::stream)
                            .map(file -> file.bucket().inIndex(TableMetadata.BASE_ID))
                            .collect(Collectors.toSet());
            rivals.checkStillAfter(plan.table(), head, buckets);
        }
        followIndexes(head);
        AutoPartitions partitions = new AutoPartitions(head.metadata(), plan.table());
        List<DataFile> added = new ArrayList<>();
        for (int part = 0; part < parts.size(); part++) {
            added.addAll(place(parts.get(part), files.get(part), partitions));
        }
        TableMetadata table = partitions.metadata();
        Set<Integer> loaded =
                added.stream().map(file -> file.bucket().partition()).collect(Collectors.toSet());
        checkPartitions(table, loaded, partitions.hasRivals());
        return new Table.Change(
                table.withLoad(load),
                plan.changesRows()
                        ? DataFile.afterSnapshot(plan.snapshot(), added)
                        : DataFile.inSnapshot(head.id() + 1, added),
                first && plan.options().overwrite() ? overwritten(head, loaded) : List.of());
    }

    /** Drops the files of indexes that are gone, and derives those of indexes that are new. */
    private void followIndexes(TableSnapshot head) {
        Indexing indexing = head.metadata().indexing();
        List<TableMetadata.Index> missing =
                indexing.all().stream().filter(index -> covered.add(index.id())).toList();
        Set<Integer> live = indexing.ids();
        for (List<DataFile> list : files) {
            list.removeIf(file -> !live.contains(file.bucket().index()));
            if (!missing.isEmpty()) {
                List<DataFile> base =
                        list.stream()
                                .filter(file -> file.bucket().index() == TableMetadata.BASE_ID)
                                .toList();
                BucketTask.deriving(head, base, missing).forEach(task -> list.addAll(task.run(1)));
            }
        }
    }

    /** Moves the files of the partitions that a writer made up into real ones. */
    private List<DataFile> place(LoadPart part, List<DataFile> written, AutoPartitions partitions) {
        Map<Integer, Integer> ids = new HashMap<>();
        for (TableMetadata.Partition wanted : part.newPartitions()) {
            ids.put(
                    wanted.id(),
                    partitions
                            .place(wanted)
                            .orElseThrow(
                                    () ->
                                            new UserError(
                                                    "Table '%s' got another partition in the place of '%s' during the load, so nothing was loaded. Run it again."
                                                            .formatted(
                                                                    plan.name(), wanted.name()))));
        }
        return written.stream()
                .map(
                        file ->
                                file.inPartition(
                                        ids.getOrDefault(
                                                file.bucket().partition(),
                                                file.bucket().partition())))
                .toList();
    }

    private void checkPartitions(TableMetadata table, Set<Integer> loaded, boolean someAreNew) {
        Set<Integer> live = table.livePartitionIds();
        for (TableMetadata.Partition partition : plan.table().partitions()) {
            if (loaded.contains(partition.id()) && !live.contains(partition.id())) {
                throw new UserError(
                        "Partition '%s' of table '%s' was dropped during the load, so nothing was loaded."
                                .formatted(partition.name(), plan.name()));
            }
            if (loaded.contains(partition.id())
                    && someAreNew
                    && partition.bounds().equals(Bounds.REST)) {
                throw new UserError(
                        "Table '%s' got a partition during the load, which may be the one for rows that went to '%s'. Nothing was loaded. Run it again."
                                .formatted(plan.name(), partition.name()));
            }
        }
    }

    private List<DataFile> overwritten(TableSnapshot head, Set<Integer> loaded) {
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
                                    + " nothing was loaded. %s. All of them are listed in %s.")
                            .formatted(
                                    load.skipped(),
                                    total,
                                    plan.options().maxFilterRatio(),
                                    example,
                                    plan.skippedRowsDirectory()));
        }
    }
}
