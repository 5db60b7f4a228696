package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import dev.mullion.columnar.exchange.Batcher;
import dev.mullion.columnar.exchange.BlockStore;
import java.util.function.Consumer;

/** Rows that wait in a {@link BlockStore}. Each reading gives them in the same order. */
public final class Pile implements Rows {
    /** Small pieces are decoded together, up to a block of rows or this many bytes. */
    private static final int BATCH_BYTES = 1 << 20;

    private final BlockStore store;
    private final int list;
    private long pieces;
    private long rows;
    private long bytes;

    public Pile(BlockStore store) {
        this.store = store;
        list = store.newList();
    }

    /** Adds a block as {@link BlockCodec} wrote it. */
    public void add(int count, byte[] encoded) {
        store.append(list, encoded);
        pieces++;
        rows += count;
        bytes += encoded.length;
    }

    public long rows() {
        return rows;
    }

    /** About the weight of a table of these rows. Their numbers are stored in fewer bytes. */
    long weight(int columns) {
        return (long)
                JoinMemory.weight((double) rows, (double) bytes + rows * columns * Long.BYTES);
    }

    @Override
    public void read(Consumer<Block> consumer) {
        BlockCodec codec = new BlockCodec();
        long least = rows / Math.max(1, pieces) * (BATCH_BYTES / JoinOutput.BLOCK_ROWS);
        Batcher<byte[]> batches =
                new Batcher<>(BATCH_BYTES, parts -> consumer.accept(codec.decode(parts)));
        store.read(list, piece -> batches.add(piece, Math.max(piece.length, least)));
        batches.flush();
    }

    /** Says that the rows will not be read again. */
    public void release() {
        store.release(list);
    }
}
