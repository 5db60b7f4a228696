package dev.mullion.store.load;

import dev.mullion.columnar.UserError;
import dev.mullion.store.Warehouse;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableMetadata.LoadRecord;
import dev.mullion.store.table.TableSnapshot;
import java.util.List;
import java.util.Optional;

/** Makes the files of all of a load's writers visible at once, and only once. */
public final class LoadCommit {
    private final LoadPlan plan;
    private final long checkpoint;
    private final List<LoadPart> parts;
    private final List<DataFile> files;

    private LoadCommit(LoadPlan plan, long checkpoint, List<LoadPart> parts) {
        this.plan = plan;
        this.checkpoint = checkpoint;
        this.parts = parts;
        files = parts.stream().flatMap(part -> part.files().stream()).toList();
    }

    /**
     * Commits the parts, unless the load has already committed this checkpoint or a later one. A
     * load that is not a stream has one checkpoint.
     */
    public static void commit(
            Warehouse warehouse, LoadPlan plan, long checkpoint, List<LoadPart> parts) {
        warehouse.table(plan.tableId()).commit(new LoadCommit(plan, checkpoint, parts)::change);
        if (plan.createsTable() && !warehouse.publishTable(plan.tableId(), plan.name())) {
            throw Warehouse.taken(plan.name());
        }
    }

    private Optional<Table.Change> change(TableSnapshot head) {
        Optional<LoadRecord> earlier = head.table().findLoad(head, plan.id(), plan.snapshot());
        long skipped = parts.stream().mapToLong(LoadPart::skipped).sum();
        if (earlier.isPresent()
                && (earlier.get().checkpoint() >= checkpoint
                        || (files.isEmpty() && skipped == 0))) {
            return Optional.empty();
        }
        LoadRecord load =
                new LoadRecord(
                        plan.id(),
                        checkpoint,
                        head.id() + 1,
                        earlier.map(LoadRecord::rows).orElse(0L)
                                + files.stream().mapToLong(DataFile::rows).sum(),
                        earlier.map(LoadRecord::skipped).orElse(0L) + skipped,
                        false);
        checkTolerance(load);
        checkLayout(head.metadata());
        boolean replaces = plan.options().overwrite() && earlier.isEmpty();
        if (replaces && plan.kind() == LoadPlan.Kind.REWRITE && head.id() != plan.snapshot()) {
            throw refuse(
                    ("Table '%s' was changed while this statement read it. Overwriting it would"
                                    + " lose that change, so nothing was loaded. Run the statement again.")
                            .formatted(plan.name()));
        }
        return Optional.of(
                new Table.Change(
                        head.metadata().withLoad(load),
                        DataFile.inSnapshot(head.id() + 1, files),
                        replaces ? head.files() : List.of()));
    }

    private void checkTolerance(LoadRecord load) {
        long total = load.rows() + load.skipped();
        if (load.skipped() > 0
                && (double) load.skipped() / total > plan.options().maxFilterRatio()) {
            String example =
                    parts.stream()
                            .flatMap(part -> Optional.ofNullable(part.firstProblem()).stream())
                            .findFirst()
                            .orElse("");
            throw refuse(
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

    private void checkLayout(TableMetadata now) {
        TableMetadata then = plan.table();
        if (!now.indexes().equals(then.indexes())
                || !now.partitions().containsAll(then.partitions())) {
            throw refuse(
                    "Table '%s' was altered during the load, so nothing was loaded. Run it again."
                            .formatted(plan.name()));
        }
    }

    private UserError refuse(String message) {
        files.forEach(file -> plan.tableDirectory().resolve(file.path()).deleteQuietly());
        return new UserError(message);
    }
}
