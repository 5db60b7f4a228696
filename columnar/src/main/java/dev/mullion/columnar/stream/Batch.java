package dev.mullion.columnar.stream;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Partitions that are evaluated together, numbered from 0, with their new rows.
 *
 * @param closed no row with this time or an earlier one will follow; {@link StreamPlan#NEVER} at
 *     the end of the input
 */
@SuppressWarnings("ArrayRecordComponent")
record Batch(List<Held> held, Block fresh, int[] partitionOfFresh, long closed) {

    /** Brings some partitions up to date. */
    interface Evaluator {
        /** Puts out what has changed, and returns what to keep of each partition. */
        List<Held> evaluate(Batch batch, Changes out);
    }

    int partitions() {
        return held.size();
    }

    /** One part of all partitions as one block, or nothing if it is empty in all. */
    Optional<Block> decode(Function<Held, byte[]> part, BlockCodec codec) {
        List<byte[]> parts = new ArrayList<>(held.size());
        for (Held partition : held) {
            byte[] bytes = part.apply(partition);
            if (bytes.length > 0) {
                parts.add(bytes);
            }
        }
        return parts.isEmpty() ? Optional.empty() : Optional.of(codec.decode(parts));
    }

    /** The partition of each row, with all past rows first, then all waiting ones, then the new. */
    int[] partitionOfRow() {
        int rows = held.stream().mapToInt(Held::rows).sum();
        int[] partitions = new int[rows + fresh.rows()];
        int at = 0;
        for (int partition = 0; partition < held.size(); partition++) {
            int end = at + held.get(partition).pastRows();
            Arrays.fill(partitions, at, end, partition);
            at = end;
        }
        for (int partition = 0; partition < held.size(); partition++) {
            int end = at + held.get(partition).waitingRows();
            Arrays.fill(partitions, at, end, partition);
            at = end;
        }
        System.arraycopy(partitionOfFresh, 0, partitions, at, fresh.rows());
        return partitions;
    }

    /** Where each partition starts once rows are sorted, and where the last one ends. */
    int[] starts(int[] partitionOfRow) {
        int[] starts = new int[partitions() + 1];
        for (int partition : partitionOfRow) {
            starts[partition + 1]++;
        }
        Arrays.parallelPrefix(starts, Integer::sum);
        return starts;
    }
}
