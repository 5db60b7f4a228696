package dev.mullion.store.table;

import dev.mullion.columnar.UserError;
import dev.mullion.store.activity.Count;
import dev.mullion.store.io.Location;
import dev.mullion.store.io.NumberedFiles;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.lease.Leases;
import dev.mullion.store.lease.Turns;
import dev.mullion.store.table.TableMetadata.LoadRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.paimon.Snapshot;
import org.jspecify.annotations.Nullable;

/** A stored table: a line of snapshots, each made from the last by one compare-and-set commit. */
public final class Table {
    private static final int LOSSES_BEFORE_PRECEDENCE = 3;

    private final String id;
    private final Location directory;
    private final Clock clock;
    private final Listener listener;
    private final NumberedFiles versions;
    private final Schemas schemas;
    private final Leases leases;
    private volatile @Nullable TableSnapshot lastSeen;

    /**
     * What one commit does. The files of an index or a partition that the change does away with go
     * by themselves.
     *
     * @param ledger null to keep the parent's
     * @param upkeep whether every query's answer stays the same, as in a compaction
     */
    public record Change(
            TableMetadata metadata,
            List<DataFile> added,
            List<DataFile> removed,
            @Nullable Ledger ledger,
            boolean upkeep) {
        public Change(TableMetadata metadata, List<DataFile> added, List<DataFile> removed) {
            this(metadata, added, removed, null, false);
        }

        public static Change of(TableMetadata metadata, Ledger ledger) {
            return new Change(metadata, List.of(), List.of(), ledger, false);
        }

        public Change withMembership(Ledger.@Nullable Membership membership) {
            return new Change(
                    metadata,
                    added,
                    removed,
                    Objects.requireNonNull(ledger).withMembership(membership),
                    upkeep);
        }

        public Change asUpkeep() {
            return new Change(metadata, added, removed, ledger, true);
        }
    }

    /** The table's warehouse, as the table sees it. Commits that are mere upkeep bypass it. */
    public interface Listener {
        /** Throws if the table may no longer be changed. */
        void changing(Table table);

        /**
         * Must not throw.
         *
         * @param added gives the files that the change added, or throws if the table is gone
         */
        void changed(Table table, Supplier<List<DataFile>> added);

        /** What to call the table in the log. Must not throw. */
        String name(Table table);
    }

    public Table(String id, Location directory, Clock clock, Listener listener) {
        this.id = id;
        this.directory = directory;
        this.clock = clock;
        this.listener = listener;
        versions = new NumberedFiles(directory.resolve("snapshot"), "snapshot-", "");
        schemas = new Schemas(directory);
        leases = new Leases(directory, clock);
    }

    public String id() {
        return id;
    }

    public Location directory() {
        return directory;
    }

    public Clock clock() {
        return clock;
    }

    public Leases leases() {
        return leases;
    }

    /** Writes the first snapshot of a table that does not exist yet. */
    public void create(Change first) {
        try {
            leases.create();
            TableSnapshot created = Objects.requireNonNull(new Commit(this, null, first).publish());
            lastSeen = created;
            CommitReport.ofNewTable(created);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * The newest snapshot. It stays readable until this thread's {@link LeaseScope} closes, or
     * without a scope for {@link Leases#RESERVATION}.
     */
    public TableSnapshot snapshot() {
        while (true) {
            TableSnapshot known = lastSeen;
            long newest = versions.newest(known == null ? 0 : known.id());
            if (newest == 0) {
                throw new UserError(
                        "%s has no snapshots: the table was dropped, or its files were removed. If it was not dropped, restore them from a backup."
                                .formatted(directory.resolve("snapshot")));
            }
            if (LeaseScope.covers(id) || lease(newest)) {
                if (known == null || known.id() != newest) {
                    known = TableSnapshot.read(this, newest);
                    lastSeen = known;
                }
                return known;
            }
        }
    }

    /** An earlier snapshot, which is not older than one that the caller has leased. */
    public TableSnapshot snapshot(long number) {
        return TableSnapshot.read(this, number);
    }

    /** Whether the snapshot with this number has been published, even if it is gone by now. */
    public boolean hasSnapshot(long number) {
        return versions.newest(number - 1) >= number;
    }

    /** Reads the metadata of an earlier snapshot, unless it has expired. */
    public Optional<TableMetadata> findMetadata(long number) {
        return LeaseScope.call(
                () -> lease(number) ? Optional.of(snapshot(number).metadata()) : Optional.empty());
    }

    /**
     * Makes the change that {@code plan} derives from the newest snapshot, if any. When a rival
     * commits first, the plan is asked again. After a few such losses, rivals wait.
     */
    public TableSnapshot commit(Function<TableSnapshot, Optional<Change>> plan) {
        long start = System.nanoTime();
        Change change;
        TableSnapshot head;
        TableSnapshot next;
        LeaseScope scope = LeaseScope.open();
        Turns turns = new Turns(directory);
        Lease precedence = Lease.NONE;
        int lost = 0;
        try (scope) {
            do {
                if (lost < LOSSES_BEFORE_PRECEDENCE) {
                    turns.giveWay();
                } else if (lost == LOSSES_BEFORE_PRECEDENCE) {
                    precedence = turns.takePrecedence();
                }
                lost++;
                head = snapshot();
                change = plan.apply(head).orElse(null);
                if (change == null) {
                    return head;
                }
                if (!change.upkeep()) {
                    listener.changing(this);
                }
                next = new Commit(this, head, change).publish();
            } while (next == null);
        } catch (Conflict conflict) {
            Count.COMMIT_CONFLICTS.add(1);
            throw conflict;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            Count.COMMIT_RETRIES.add(Math.max(0, lost - 1));
            precedence.close();
        }
        lastSeen = next;
        new CommitReport(head, next).make(change, Duration.ofNanos(System.nanoTime() - start));
        if (!change.upkeep()) {
            listener.changed(this, change::added);
        }
        return next;
    }

    public void truncate() {
        commit(head -> Optional.of(new Change(head.metadata(), List.of(), head.files())));
    }

    /**
     * Keeps compaction, in any process, from getting in the way of a read-modify-write. What was
     * written meanwhile is compacted when the hold ends.
     */
    public Lease holdCompaction() {
        return CompactionHold.take(this, listener);
    }

    /**
     * What a load had committed as of {@code head}.
     *
     * @param since a snapshot from before the load began, where the search may stop
     */
    public Optional<LoadRecord> findLoad(TableSnapshot head, String loadId, long since) {
        return LoadSearch.find(this, head, loadId, since);
    }

    String name() {
        return listener.name(this);
    }

    NumberedFiles versions() {
        return versions;
    }

    Schemas schemas() {
        return schemas;
    }

    Snapshot stored(long number) {
        return Snapshot.fromJson(versions.require(number));
    }

    /** Returns false if the snapshot expired first. */
    private boolean lease(long snapshot) {
        Lease lease =
                Lease.keptIf(leases.take(snapshot), () -> versions.has(snapshot)).orElse(null);
        if (lease == null) {
            return false;
        }
        if (!LeaseScope.adopt(id, lease)) {
            try (lease) {
                leases.reserve(snapshot);
            }
        }
        return true;
    }
}
