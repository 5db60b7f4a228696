package dev.mullion.connector.source;

import dev.mullion.columnar.UserError;
import dev.mullion.connector.Restarts;
import dev.mullion.store.Warehouse;
import dev.mullion.store.change.ChangeBlock;
import dev.mullion.store.change.ChangeFeed;
import dev.mullion.store.change.Unit;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.table.Claim;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** Takes its strands through a table's commits, always the one that is furthest behind. */
final class ChangeReader implements SourceReader<RowData, Strand> {
    private static final long LOCAL_POLL_MILLIS = 20;
    private static final long REMOTE_POLL_MILLIS = 250;

    /** A merging table that is this many commits ahead is caught up with in one step. */
    private static final int LAG_COMMITS = 64;

    private static final long LAG_ROWS = 100_000;

    private final ChangeFeed feed;
    private final ChangeEmitter emitter;
    private final Warehouse warehouse;
    private final Table table;
    private final HeldHistory history;
    private final HandOver handOver;
    private final Executor afterPause;
    private final List<Strand> strands = new ArrayList<>();
    private CompletableFuture<Void> available = new CompletableFuture<>();
    private @Nullable Step step;
    private @Nullable Walk walk;

    /** The way between two snapshots, which all strands take in turn. */
    private record Step(long from, TableSnapshot to, List<Unit> units) {}

    /** One strand's part of a step. */
    private static final class Walk {
        final int strand;
        final Iterator<Unit> units;
        ChangeBlock.@Nullable Reader reader;
        long read;

        Walk(int strand, Iterator<Unit> units) {
            this.strand = strand;
            this.units = units;
        }
    }

    ChangeReader(ChangeSource source, ChangeEmitter emitter) {
        this.emitter = emitter;
        feed = source.feed();
        handOver = source.handOver();
        warehouse = source.openWarehouse();
        table = warehouse.table(source.table());
        history = new HeldHistory(table, feed.name(), source.checkpointed());
        boolean local = table.directory().files().server().isEmpty();
        afterPause =
                CompletableFuture.delayedExecutor(
                        local ? LOCAL_POLL_MILLIS : REMOTE_POLL_MILLIS,
                        TimeUnit.MILLISECONDS,
                        Runnable::run);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<RowData> output) throws IOException {
        if (strands.isEmpty()) {
            return InputStatus.NOTHING_AVAILABLE;
        }
        try {
            if (walk == null) {
                history.release(needed());
                walk = nextWalk();
            }
            if (walk == null) {
                available = CompletableFuture.runAsync(() -> {}, afterPause);
                return InputStatus.NOTHING_AVAILABLE;
            }
            advance(walk, output);
            return InputStatus.MORE_AVAILABLE;
        } catch (RuntimeException e) {
            throw Restarts.unlessMistake(e);
        }
    }

    /** Null if all strands have reached the newest snapshot. */
    private @Nullable Walk nextWalk() {
        Strand last = Collections.min(strands, Comparator.comparingLong(Strand::from));
        int position = strands.indexOf(last);
        if (last.to() == last.from()) {
            // Asked first, so that the commits from before a drop are all read.
            boolean dropped = warehouse.isDropped(table);
            if (!table.hasSnapshot(last.from() + 1)) {
                if (dropped) {
                    throw new UserError(
                            "The table '%s' was dropped, which ends its stream."
                                    .formatted(feed.name()));
                }
                return null;
            }
            last = last.toward(target(last.from()));
            strands.set(position, last);
        }
        return new Walk(
                position,
                step(last.from(), last.to()).units().stream().filter(last::has).iterator());
    }

    private long target(long from) {
        if (step != null && step.from() == from) {
            return step.to().id();
        }
        boolean lagging =
                feed.merges()
                        && table.hasSnapshot(from + LAG_COMMITS)
                        && table.snapshot(from).rowCount() > LAG_ROWS;
        return lagging ? LeaseScope.call(table::snapshot).id() : from + 1;
    }

    private Step step(long from, long to) {
        if (step == null || step.from() != from || step.to().id() != to) {
            TableSnapshot before =
                    from == 0
                            ? null
                            : step != null && step.to().id() == from
                                    ? step.to()
                                    : table.snapshot(from);
            TableSnapshot after = table.snapshot(to);
            step = new Step(from, after, feed.between(before, after));
        }
        return step;
    }

    /** After a restore, the changes that were emitted are read again and passed over. */
    private void advance(Walk current, ReaderOutput<RowData> output) throws IOException {
        Strand strand = strands.get(current.strand);
        if (current.reader == null) {
            if (!current.units.hasNext()) {
                strands.set(current.strand, strand.arrived());
                walk = null;
                if (strand.watermark() > Long.MIN_VALUE) {
                    output.emitWatermark(new Watermark(strand.watermark()));
                }
                return;
            }
            current.reader =
                    feed.open(new Claim(table.directory(), strand.needed()), current.units.next());
        }
        ChangeBlock changes = current.reader.next();
        if (changes == null) {
            current.reader.close();
            current.reader = null;
            return;
        }
        long known = strand.emitted() - current.read;
        current.read += changes.kinds().length;
        if (known < changes.kinds().length) {
            emitter.emit(changes, (int) Math.max(0, known), output);
            strands.set(
                    current.strand,
                    strand.after(current.read, Math.max(strand.watermark(), emitter.watermark())));
        }
    }

    private long needed() {
        return strands.stream().mapToLong(Strand::needed).min().orElseThrow();
    }

    @Override
    public void addSplits(List<Strand> added) {
        try {
            for (Strand strand : added) {
                if (!strand.table().equals(table.id())) {
                    throw new UserError(
                            "The saved position is in another table than today's '%s'. Start the stream without its savepoint or checkpoint."
                                    .formatted(feed.name()));
                }
                history.include(strand.needed());
            }
        } catch (UserError e) {
            throw Restarts.unlessMistake(e);
        }
        handOver.taken(added.size());
        strands.addAll(added);
        available.complete(null);
    }

    @Override
    public List<Strand> snapshotState(long checkpoint) {
        if (!strands.isEmpty()) {
            history.checkpointBegun(checkpoint, needed());
        }
        return List.copyOf(strands);
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
        history.checkpointComplete(checkpoint);
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return available;
    }

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void start() {}

    @Override
    public void close() throws IOException {
        try (history) {
            if (walk != null && walk.reader != null) {
                walk.reader.close();
            }
        }
    }
}
