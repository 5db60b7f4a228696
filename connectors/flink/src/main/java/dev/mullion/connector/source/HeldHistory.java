package dev.mullion.connector.source;

import dev.mullion.columnar.UserError;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.table.Claim;
import dev.mullion.store.table.Table;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** Keeps clean-up from the snapshots that a stream may still read, and from no others. */
final class HeldHistory implements AutoCloseable {
    private static final long MOVE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** A lease that is held for a minute leaves a reservation, which would outlast its use. */
    private static final long RENEWAL_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Table table;
    private final String name;
    private final boolean checkpointed;
    private final NavigableMap<Long, Long> neededByCheckpoint = new TreeMap<>();
    private Lease lease = Lease.NONE;
    private long held = Long.MAX_VALUE;
    private long takenAt;

    /** What the latest complete checkpoint needs. */
    private long restorable = Long.MAX_VALUE;

    HeldHistory(Table table, String name, boolean checkpointed) {
        this.table = table;
        this.name = name;
        this.checkpointed = checkpointed;
    }

    /** A strand starts, or goes on, at this snapshot. */
    void include(long snapshot) {
        restorable = Math.min(restorable, snapshot);
        if (snapshot < held) {
            hold(snapshot);
            if (table.findMetadata(snapshot).isEmpty()) {
                throw new UserError(
                        ("The stream's position in '%s', snapshot %d, has been cleaned up, so changes would be missed."
                                        + " Start the stream again without its savepoint or checkpoint.")
                                .formatted(name, snapshot));
            }
        }
    }

    void checkpointBegun(long checkpoint, long needed) {
        if (checkpointed) {
            neededByCheckpoint.put(checkpoint, needed);
        } else {
            table.leases().reserve(needed);
        }
    }

    void checkpointComplete(long checkpoint) {
        restorable = neededByCheckpoint.getOrDefault(checkpoint, restorable);
        neededByCheckpoint.headMap(checkpoint, true).clear();
    }

    /** Lets go, now and then, of what neither the reader nor a restore needs. */
    void release(long needed) {
        long oldest = checkpointed ? restorable : needed;
        if (System.nanoTime() - takenAt > (oldest == held ? RENEWAL_NANOS : MOVE_NANOS)) {
            hold(oldest);
        }
    }

    /** The reservation is for the time between a crash or a stop and the restore. */
    private void hold(long snapshot) {
        Lease earlier = lease;
        lease = new Claim(table.directory(), snapshot).hold();
        earlier.close();
        held = snapshot;
        takenAt = System.nanoTime();
        if (checkpointed) {
            table.leases().reserve(snapshot);
        }
    }

    @Override
    public void close() {
        lease.close();
    }
}
