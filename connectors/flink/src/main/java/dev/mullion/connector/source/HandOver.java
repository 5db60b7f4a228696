package dev.mullion.connector.source;

import dev.mullion.store.lease.Lease;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.table.TableSnapshot;
import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps a stream's first snapshot until its readers hold it. The statement's own lease would do
 * that too, but would then keep every later snapshot for as long as the stream runs.
 */
record HandOver(UUID id) implements Serializable {
    /**
     * Readers in another process cannot end it. Their jobs have checkpoints, and so a reservation.
     */
    private static final long LONGEST_SECONDS = 50;

    private static final Map<UUID, Bridge> OPEN = new ConcurrentHashMap<>();

    private record Bridge(Lease lease, AtomicInteger strandsToCome) {}

    static HandOver begin(TableSnapshot snapshot, int strands, boolean checkpointed) {
        HandOver handOver = new HandOver(UUID.randomUUID());
        OPEN.put(handOver.id, new Bridge(snapshot.claim().hold(), new AtomicInteger(strands)));
        CompletableFuture.delayedExecutor(LONGEST_SECONDS, TimeUnit.SECONDS).execute(handOver::end);
        if (checkpointed) {
            snapshot.table().leases().reserve(snapshot.id());
        }
        LeaseScope.release(snapshot.table().id());
        return handOver;
    }

    /** A reader now holds what so many more strands need. */
    void taken(int strands) {
        Bridge bridge = OPEN.get(id);
        if (bridge != null && bridge.strandsToCome.addAndGet(-strands) <= 0) {
            end();
        }
    }

    private void end() {
        Bridge bridge = OPEN.remove(id);
        if (bridge != null) {
            bridge.lease.close();
        }
    }
}
