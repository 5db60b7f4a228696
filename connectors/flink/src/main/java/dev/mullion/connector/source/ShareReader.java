package dev.mullion.connector.source;

import dev.mullion.columnar.block.Block;
import dev.mullion.connector.Restarts;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.CountedReader;
import dev.mullion.store.scan.Split;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.jspecify.annotations.Nullable;

/** Reads on the task's own thread, a block for each poll: a hand-over would cost more. */
final class ShareReader<T> implements SourceReader<T, Share> {
    private final BiConsumer<Block, ReaderOutput<T>> emitter;
    private final List<Share> shares = new ArrayList<>();
    private CompletableFuture<Void> available = new CompletableFuture<>();
    private boolean noMoreShares;
    private long rowsWanted;
    private int splitsRead;
    private long blocksRead;
    private @Nullable BlockReader reader;

    ShareReader(BiConsumer<Block, ReaderOutput<T>> emitter, long limit) {
        this.emitter = emitter;
        rowsWanted = limit;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<T> output) throws IOException {
        if (rowsWanted <= 0 && !shares.isEmpty()) {
            close();
            shares.clear();
        }
        // If the task failed while that event was on its way, Flink would report the event's loss
        // in place of the failure.
        if (shares.isEmpty() || !noMoreShares) {
            available = available.isDone() ? new CompletableFuture<>() : available;
            return noMoreShares ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
        }
        try {
            Block block = nextBlock();
            if (block != null) {
                Block wanted = block.slice(0, (int) Math.min(block.rows(), rowsWanted));
                rowsWanted -= wanted.rows();
                emitter.accept(wanted, output);
            }
        } catch (RuntimeException e) {
            throw Restarts.unlessMistake(e);
        }
        return InputStatus.MORE_AVAILABLE;
    }

    /** Returns null at the end of each split. */
    private @Nullable Block nextBlock() throws IOException {
        Share share = shares.get(0);
        if (reader == null) {
            reader = new CountedReader(share.splits().get(splitsRead));
            for (blocksRead = 0; splitsRead == 0 && blocksRead < share.blocksRead(); blocksRead++) {
                reader.next();
            }
        }
        Block block = reader.next();
        blocksRead++;
        if (block == null) {
            close();
            blocksRead = 0;
            if (++splitsRead == share.splits().size()) {
                shares.remove(0);
                splitsRead = 0;
            }
        }
        return block;
    }

    @Override
    public List<Share> snapshotState(long checkpoint) {
        List<Share> remaining = new ArrayList<>(shares);
        if (!shares.isEmpty() && (splitsRead > 0 || reader != null)) {
            List<Split> splits = shares.get(0).splits();
            List<Split> unread = List.copyOf(splits.subList(splitsRead, splits.size()));
            remaining.set(0, new Share(shares.get(0).worker(), unread, blocksRead));
        }
        return remaining;
    }

    @Override
    public void addSplits(List<Share> added) {
        shares.addAll(added);
        added.forEach(share -> CountedReader.expect(share.splits()));
        available.complete(null);
    }

    @Override
    public void notifyNoMoreSplits() {
        noMoreShares = true;
        available.complete(null);
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
        return available;
    }

    @Override
    public void start() {}

    @Override
    public void close() throws IOException {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
