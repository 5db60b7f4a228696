package dev.mullion.connector.sink;

import dev.mullion.columnar.UserError;
import dev.mullion.store.Warehouse;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.load.LoadCommit;
import dev.mullion.store.load.LoadPlan;
import dev.mullion.store.table.Conflict;
import dev.mullion.store.table.TableSnapshot;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/** Commits the deliveries of all writers for one checkpoint, which Flink presents together. */
final class DeliveryCommitter implements Committer<Delivery> {
    private @Nullable Warehouse warehouse;

    /** Keeps the snapshots in which a replayed delivery would be recognised. */
    private Lease lease;

    DeliveryCommitter(LoadPlan plan) {
        lease = plan.claim().hold();
    }

    @Override
    public void commit(Collection<CommitRequest<Delivery>> requests) {
        List<Delivery> deliveries = requests.stream().map(CommitRequest::getCommittable).toList();
        if (deliveries.isEmpty()) {
            return;
        }
        Delivery first = deliveries.get(0);
        if (warehouse == null) {
            warehouse = new Warehouse(first.plan().warehouse(), Clock.systemUTC());
        }
        try {
            TableSnapshot committed =
                    LoadCommit.commit(
                            warehouse,
                            first.plan(),
                            first.checkpoint(),
                            deliveries.stream().map(Delivery::part).toList());
            Lease earlier = lease;
            lease = committed.claim().hold();
            earlier.close();
        } catch (UserError | Conflict e) {
            throw new SuppressRestartsException(e);
        }
    }

    @Override
    public void close() {
        lease.close();
    }
}
