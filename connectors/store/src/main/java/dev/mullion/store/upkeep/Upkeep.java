package dev.mullion.store.upkeep;

import dev.mullion.store.Scratch;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.index.Indexes;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.partition.DynamicPass;
import dev.mullion.store.table.CommitReport;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.History;
import dev.mullion.store.table.Ledger;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableSnapshot;
import dev.mullion.store.upkeep.Compaction.Effort;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compacts and cleans a warehouse's tables. Each commit pays for a little of that on the spot, and
 * earns more in proportion to what it wrote, which a {@link Caretaker} takes off its hands.
 */
public final class Upkeep {
    private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

    /** In the bytes of {@link Tiers#cost}: a fraction of a second. */
    private static final long SPOT_BUDGET = 8 << 20;

    private static final int BUDGET_PER_BYTE_WRITTEN = 4;
    static final int SNAPSHOTS_PER_COMMIT = 200;

    /** Threads of one process do not merge the same runs twice. Processes may, and one wins. */
    private static final List<ReentrantLock> COMPACTING =
            Stream.generate(ReentrantLock::new).limit(256).toList();

    private final Warehouse warehouse;

    /** Work that may fail, since the next round does it again. */
    interface Chore {
        void run() throws IOException;
    }

    public Upkeep(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    /** Logs a failure instead of passing it on to a statement that has succeeded. */
    static void quietly(String what, Chore chore) {
        try {
            chore.run();
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // A cancelled job interrupts its committer, which is no fault.
            if (!Thread.currentThread().isInterrupted()) {
                LOG.warn("Could not {}: {}", what, e.getMessage());
            }
            LOG.debug("The cause:", e);
        }
    }

    /**
     * ADMIN COMPACT TABLE: merges all that it can in these partitions, or in all if none is named.
     */
    public void compact(TableName name, List<String> partitions) {
        Table table = warehouse.table(name);
        TableSnapshot start = LeaseScope.call(table::snapshot);
        Set<Integer> ids = start.metadata().partitionIds(name.name(), partitions);
        // Enough for every level of merging, but not for keeping up with a stream for ever.
        long budget =
                BUDGET_PER_BYTE_WRITTEN
                        * LeaseScope.call(() -> Tiers.cost(table.snapshot().files()));
        Function<TableSnapshot, Stream<DataFile.Bucket>> buckets =
                head ->
                        allBuckets(head)
                                .filter(
                                        bucket ->
                                                ids.isEmpty() || ids.contains(bucket.partition()));
        exclusively(table, new Compaction(table, buckets, Effort.THOROUGH, budget, () -> false));
        clean(table, Integer.MAX_VALUE);
    }

    /**
     * Never fails.
     *
     * @param added gives the files that the change added
     */
    public void afterChange(Table table, Supplier<List<DataFile>> added) {
        // A job's committer opens the warehouse anew, and lacks the clock of the session.
        Warehouse tended = Caretaker.of(warehouse).map(Caretaker::warehouse).orElse(warehouse);
        tended.upkeep().follow(tended.table(table.id()), added);
    }

    private void follow(Table table, Supplier<List<DataFile>> added) {
        attend(table, "compact", () -> compactAfter(table, added.get()));
        clean(table, SNAPSHOTS_PER_COMMIT);
        afterDrop();
    }

    /** Never fails. */
    public void afterDrop() {
        sweep();
        Caretaker.of(warehouse).ifPresent(Caretaker::noteChange);
    }

    /** All that is due in every table, unless {@code stopped} says so first. Never fails. */
    public void round(BooleanSupplier stopped) {
        List<Table> tables = new ArrayList<>();
        quietly(
                "read the catalog",
                () ->
                        warehouse.storedTables().stream()
                                .filter(table -> table.leases().writable())
                                .forEach(tables::add));
        for (Table table : tables) {
            if (!stopped.getAsBoolean()) {
                attend(
                        table,
                        "update the partitions of",
                        () -> DynamicPass.run(table, warehouse.settings()));
            }
        }
        for (Table table : tables) {
            if (!stopped.getAsBoolean()) {
                attend(
                        table,
                        "compact",
                        () -> {
                            if (compactsItself(table)) {
                                exclusively(
                                        table,
                                        automatic(
                                                table,
                                                Upkeep::allBuckets,
                                                Effort.DUE,
                                                Long.MAX_VALUE,
                                                stopped));
                            }
                        });
                clean(table, Integer.MAX_VALUE);
                attend(table, "count the files of", () -> measure(table));
            }
        }
        sweep();
        // Closing one removes those that killed statements have left.
        quietly("remove old scratch files", new Scratch(warehouse)::close);
    }

    void sweep() {
        quietly("empty the recycle bin", warehouse.recycleBin()::sweep);
    }

    void clean(Table table, int snapshots) {
        attend(
                table,
                "clean up",
                () -> {
                    purgePartitions(table);
                    Indexes.dropAbandoned(table);
                    History history = new History(table);
                    history.expire(snapshots);
                    if (history.orphansDue()) {
                        history.removeOrphans();
                    }
                });
    }

    /** A table may be dropped at any moment, which is no cause for a warning. */
    private void attend(Table table, String what, Chore chore) {
        quietly(
                what + " " + table.directory(),
                () -> {
                    try {
                        chore.run();
                    } catch (IOException | RuntimeException e) {
                        if (table.directory().exists() && !warehouse.isDropped(table)) {
                            throw e;
                        }
                    }
                });
    }

    private void compactAfter(Table table, List<DataFile> added) {
        if (added.isEmpty() || !compactsItself(table)) {
            return;
        }
        Function<TableSnapshot, Stream<DataFile.Bucket>> buckets =
                head -> added.stream().map(DataFile::bucket);
        Compaction earned =
                automatic(
                        table,
                        buckets,
                        Effort.OVERDRAWN,
                        SPOT_BUDGET + BUDGET_PER_BYTE_WRITTEN * Tiers.cost(added),
                        () -> false);
        Optional<Caretaker> caretaker = Caretaker.of(warehouse);
        // A bulk load's merges all go to the caretaker: a first slice of them would be done twice.
        boolean bulk = caretaker.isPresent() && Tiers.cost(added) > SPOT_BUDGET;
        Lock lock = lock(table);
        boolean more = true;
        if (!bulk && lock.tryLock()) {
            try {
                Compaction now =
                        caretaker.isPresent()
                                ? automatic(table, buckets, Effort.DUE, SPOT_BUDGET, () -> false)
                                : earned;
                more = now.run();
            } finally {
                lock.unlock();
            }
        }
        if (more) {
            caretaker.ifPresent(helper -> helper.later(() -> catchUp(table, earned)));
        }
    }

    private void catchUp(Table table, Compaction compaction) {
        attend(table, "compact", () -> exclusively(table, compaction));
        clean(table, SNAPSHOTS_PER_COMMIT);
        sweep();
    }

    private Compaction automatic(
            Table table,
            Function<TableSnapshot, Stream<DataFile.Bucket>> buckets,
            Effort effort,
            long budget,
            BooleanSupplier stopped) {
        return new Compaction(
                table,
                buckets,
                effort,
                budget,
                () -> stopped.getAsBoolean() || warehouse.isDropped(table));
    }

    private boolean compactsItself(Table table) {
        Map<String, String> properties = LeaseScope.call(table::snapshot).definition().properties();
        return !Boolean.parseBoolean(properties.get(Setting.DISABLE_AUTO_COMPACTION.toString()))
                && !warehouse.settings().isOn(Setting.DISABLE_AUTO_COMPACTION);
    }

    /** Other processes change tables too. */
    private static void measure(Table table) {
        LeaseScope scope = LeaseScope.open();
        try (scope) {
            CommitReport.measure(table.snapshot());
        }
    }

    private void purgePartitions(Table table) {
        long cutoff = warehouse.recycleBin().cutoffMillis();
        table.commit(
                head -> {
                    Ledger next =
                            head.ledger()
                                    .withoutRecycled(dropped -> dropped.droppedAtMillis() < cutoff);
                    return next.equals(head.ledger())
                            ? Optional.empty()
                            : Optional.of(Table.Change.of(head.metadata(), next).asUpkeep());
                });
    }

    private static void exclusively(Table table, Compaction compaction) {
        Lock lock = lock(table);
        lock.lock();
        try {
            compaction.run();
        } finally {
            lock.unlock();
        }
    }

    private static Lock lock(Table table) {
        return COMPACTING.get(Math.floorMod(table.id().hashCode(), COMPACTING.size()));
    }

    private static Stream<DataFile.Bucket> allBuckets(TableSnapshot head) {
        return head.files().stream().map(DataFile::bucket);
    }
}
