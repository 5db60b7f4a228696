package dev.mullion.columnar.exchange;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import dev.mullion.columnar.sort.Buckets;

/** Cuts a batch into one encoded block for each bin or range that has rows in it. */
final class Pieces {
    interface Receiver {
        void accept(int slot, int rows, byte[] encoded);
    }

    private Pieces() {}

    static void cut(Block batch, int[] slotOfRow, int slots, BlockCodec codec, Receiver receiver) {
        Buckets buckets = Buckets.of(slotOfRow, slots);
        // Reordering a column at a time keeps its scattered reads within the cache.
        Block bySlot = batch.gather(buckets.rows());
        for (int slot = 0; slot < slots; slot++) {
            if (buckets.size(slot) > 0) {
                receiver.accept(
                        slot,
                        buckets.size(slot),
                        codec.encode(bySlot, buckets.start(slot), buckets.end(slot)));
            }
        }
    }
}
