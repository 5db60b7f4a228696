package dev.mullion.connector.sink;

import dev.mullion.columnar.UserError;
import dev.mullion.store.Warehouse;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.load.LoadCommit;
import dev.mullion.store.load.LoadPart;
import dev.mullion.store.load.LoadPlan;
import dev.mullion.store.load.StreamLog;
import dev.mullion.store.routine.Advance;
import dev.mullion.store.routine.Progress;
import dev.mullion.store.table.Conflict;
import dev.mullion.store.upkeep.Caretaker;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/** Commits the deliveries of all writers for one checkpoint, which Flink presents together. */
final class DeliveryCommitter implements Committer<Delivery> {
    private final LoadPlan plan;
    private final Warehouse warehouse;
    private final OptionalLong restored;
    private final Start start;

    /**
     * A statement keeps the snapshots in which a replayed delivery would be recognised. A stream
     * keeps a caretaker, which takes the long merges off the path of its checkpoints.
     */
    private final Lease lease;

    /**
     * @param restored the checkpoint that the job goes on from
     */
    DeliveryCommitter(LoadPlan plan, OptionalLong restored, Start start) {
        if (start == Start.AT_NEWEST_STATE && restored.isEmpty()) {
            throw new SuppressRestartsException(
                    repeats(plan, "by an earlier attempt at this statement"));
        }
        this.plan = plan;
        this.restored = restored;
        this.start = start;
        warehouse = new Warehouse(plan.warehouse(), Clock.systemUTC());
        lease = plan.options().stream() ? Caretaker.start(warehouse) : plan.claim().hold();
    }

    @Override
    public void commit(Collection<CommitRequest<Delivery>> requests) {
        List<Delivery> deliveries = requests.stream().map(CommitRequest::getCommittable).toList();
        if (deliveries.isEmpty()) {
            return;
        }
        Delivery first = deliveries.get(0);
        List<LoadPart> parts = deliveries.stream().flatMap(each -> each.parts().stream()).toList();
        List<Advance> advances =
                deliveries.stream().flatMap(each -> Stream.ofNullable(each.advance())).toList();
        try {
            if (first.load().equals(plan.id())) {
                LoadCommit.commit(warehouse, plan, first.checkpoint(), parts, advances);
            } else if (!parts.isEmpty()) {
                LoadPlan old = parts.get(0).plan().tolerating(plan.options().maxFilterRatio());
                LoadCommit.commit(warehouse, old, first.checkpoint(), parts, advances);
            }
            if (plan.options().stream() && restored.equals(OptionalLong.of(first.checkpoint()))) {
                resume(first);
            }
        } catch (UserError | Conflict | Progress.Superseded e) {
            throw new SuppressRestartsException(e);
        }
    }

    @Override
    public void close() {
        lease.close();
    }

    private void resume(Delivery last) {
        boolean exact =
                StreamLog.resume(
                        warehouse.table(plan.tableId()), last.load(), last.checkpoint(), plan.id());
        // The same load would take its new checkpoints for those that it has committed.
        if (!exact && (start != Start.ANYWHERE || last.load().equals(plan.id()))) {
            throw repeats(plan, "after the state which this job restores");
        }
    }

    private static UserError repeats(LoadPlan plan, String when) {
        return new UserError(
                ("Table '%s' has rows that were loaded %s, and they would be loaded again. Set 'execution.state-recovery.path'"
                                + " to the stream's newest checkpoint or to the savepoint that it stopped with, or SET '%s' = 'true'.")
                        .formatted(plan.name(), when, LoadSink.REPEAT_ON_RESTORE.key()));
    }
}
