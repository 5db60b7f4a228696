package dev.mullion.connector.source;

import dev.mullion.store.lease.Lease;
import dev.mullion.store.table.Claim;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/** Gives each reader its share as soon as it registers, and again if it has failed. */
final class ShareEnumerator<S extends Assignment> implements SplitEnumerator<S, List<S>> {
    private final SplitEnumeratorContext<S> context;
    private final List<S> pending;
    private final Optional<Claim> claim;
    private Lease files = Lease.NONE;

    ShareEnumerator(SplitEnumeratorContext<S> context, List<S> shares, Optional<Claim> claim) {
        this.claim = claim;
        this.context = context;
        pending = new ArrayList<>(shares);
    }

    @Override
    public void addReader(int subtask) {
        for (S share : List.copyOf(pending)) {
            if (share.worker() % context.currentParallelism() == subtask) {
                pending.remove(share);
                context.assignSplit(share, subtask);
            }
        }
        context.signalNoMoreSplits(subtask);
    }

    @Override
    public void addSplitsBack(List<S> shares, int subtask) {
        pending.addAll(shares);
    }

    @Override
    public List<S> snapshotState(long checkpoint) {
        return List.copyOf(pending);
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {}

    /** The job may outlive the client that planned it, and so the client's lease. */
    @Override
    public void start() {
        files = claim.map(Claim::hold).orElse(Lease.NONE);
    }

    @Override
    public void close() {
        files.close();
    }
}
