package dev.mullion.columnar.join;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.exchange.Batcher;
import dev.mullion.columnar.exchange.Pieces;
import dev.mullion.columnar.exchange.Stage;
import dev.mullion.columnar.hash.RowHasher;
import dev.mullion.columnar.sort.SortKey;
import java.util.List;
import java.util.function.Function;

/** Deals rows out to numbered slots, in encoded pieces that are large enough to handle. */
public final class Dealer implements Stage<Block> {
    private final Batcher<Block> batches;

    public Dealer(
            int slots, Function<Block, int[]> slotsOfRows, long batchBytes, Pieces.Receiver to) {
        Pieces pieces = new Pieces(slots, slotsOfRows);
        batches = new Batcher<>(batchBytes, batch -> pieces.cut(batch, to));
    }

    /** Chooses slots by a hash of the keys. Each round's choice is independent of the others'. */
    public static Function<Block, int[]> byHash(List<SortKey> keys, int round, int slots) {
        return block -> RowHasher.chooseEach(RowHasher.hash(block, keys), slots, round);
    }

    @Override
    public void accept(Block block) {
        if (block.rows() > 0) {
            batches.add(block.compact(), block.byteSize() + (long) Integer.BYTES * block.rows());
        }
    }

    @Override
    public void finish() {
        batches.flush();
    }
}
