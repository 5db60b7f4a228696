package dev.mullion.store.scan;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.table.Claim;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A planned read, which can be cut up once the number of workers is known. */
public interface Scan extends Serializable {
    /** Enough pieces that the workers' shares differ by a few percent at most. */
    int SPLITS_PER_WORKER = 16;

    int PEEKS = 6;

    long rows();

    /** What a job must hold so that the files stay while it reads them. */
    default Optional<Claim> claim() {
        return Optional.empty();
    }

    /**
     * Whether the order of the splits is the user's, as with the lines of a file. Worker 0 must
     * then read the first stretch of them, worker 1 the next, and so on, so that a load can tell
     * which row came later.
     */
    default boolean ordered() {
        return true;
    }

    List<Split> splits(int workers);

    /** The first block of a few splits, at even distances through the rows. */
    default List<Block> peek() {
        List<Block> blocks = new ArrayList<>();
        long distance = rows() / PEEKS + 1;
        long untilNext = distance / 2;
        for (Split split : splits(1)) {
            if (untilNext < split.rows()) {
                try (BlockReader reader = split.open()) {
                    Optional.ofNullable(reader.next()).ifPresent(blocks::add);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            untilNext = Math.floorMod(untilNext - split.rows(), distance);
        }
        return blocks;
    }
}
