package dev.mullion.connector.source;

import dev.mullion.store.lease.Lease;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.table.Claim;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;

/** Gives each reader its share as soon as it registers, and again if it has failed. */
final class ShareEnumerator implements SplitEnumerator<Share, List<Share>> {
    private final SplitEnumeratorContext<Share> context;
    private final List<Share> pending;
    private final Scan scan;
    private Lease files = Lease.NONE;

    ShareEnumerator(SplitEnumeratorContext<Share> context, List<Share> shares, Scan scan) {
        this.scan = scan;
        this.context = context;
        pending = new ArrayList<>(shares);
    }

    @Override
    public void addReader(int subtask) {
        for (Share share : List.copyOf(pending)) {
            if (share.worker() % context.currentParallelism() == subtask) {
                pending.remove(share);
                context.assignSplit(share, subtask);
            }
        }
        context.signalNoMoreSplits(subtask);
    }

    @Override
    public void addSplitsBack(List<Share> shares, int subtask) {
        pending.addAll(shares);
    }

    @Override
    public List<Share> snapshotState(long checkpoint) {
        return List.copyOf(pending);
    }

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {}

    /** The job may outlive the client that planned it, and so the client's lease. */
    @Override
    public void start() {
        files = scan.claim().map(Claim::hold).orElse(Lease.NONE);
    }

    @Override
    public void close() {
        files.close();
    }
}
