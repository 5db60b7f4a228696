package dev.mullion.columnar.order;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.BlockCodec;
import dev.mullion.columnar.exchange.BlockStore;
import dev.mullion.columnar.sort.BlockSorter;
import dev.mullion.columnar.sort.RowOrder;
import dev.mullion.columnar.sort.SortKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * Stores sorted runs in pieces, and merges them. Each round sorts the rows at hand that come no
 * later than the earliest end of a piece, which is quicker than comparing them one by one.
 */
final class RunMerger {
    private static final int PIECE_ROWS = 8192;
    private static final int PIECE_BYTES = 256 << 10;

    /** The pieces at hand are copied twice and sorted. */
    private static final int HEAP_PER_PIECE_BYTE = 6;

    private final List<SortKey> keys;
    private final long heapBytes;
    private final BlockStore store;
    private final RowOrder order;
    private final BlockSorter sorter = new BlockSorter();
    private final BlockCodec codec = new BlockCodec();
    private final Deque<Run> runs = new ArrayDeque<>();
    private long largestPiece = 1;

    RunMerger(List<SortKey> keys, long heapBytes, BlockStore store) {
        this.keys = keys;
        this.heapBytes = heapBytes;
        this.store = store;
        order = new RowOrder(keys);
    }

    /** Hands rows on in order, in blocks of a handy size. */
    static void cut(Block rows, Consumer<Block> out) {
        long fitting = (long) PIECE_BYTES * rows.rows() / (rows.byteSize() + 1);
        int step = (int) Math.max(1, Math.min(PIECE_ROWS, fitting));
        for (int from = 0; from < rows.rows(); from += step) {
            out.accept(rows.slice(from, Math.min(rows.rows(), from + step)));
        }
    }

    boolean isEmpty() {
        return runs.isEmpty();
    }

    void add(Block sorted) {
        Run run = new Run();
        run.append(sorted);
        runs.add(run);
    }

    void merge(Consumer<Block> out) {
        int atOnce = (int) Math.max(2, heapBytes / HEAP_PER_PIECE_BYTE / largestPiece);
        while (runs.size() > atOnce) {
            Run longer = new Run();
            mergeFirst(Math.min(atOnce, runs.size() - atOnce + 1), longer::append);
            runs.add(longer);
        }
        mergeFirst(runs.size(), rows -> cut(rows, out));
    }

    private void mergeFirst(int count, Consumer<Block> out) {
        List<Run> open = new ArrayList<>();
        while (open.size() < count) {
            open.add(runs.remove());
        }
        open.removeIf(run -> !run.refill());
        while (!open.isEmpty()) {
            Block bound =
                    open.stream()
                            .map(run -> run.head)
                            .min((a, b) -> order.compare(a, a.rows() - 1, b, b.rows() - 1))
                            .orElseThrow();
            List<Block> parts = new ArrayList<>();
            open.forEach(run -> run.takeUpTo(bound, parts));
            Block all = Block.concat(parts);
            out.accept(
                    parts.size() == 1 ? all : all.gather(sorter.sort(all, List.of(), keys).rows()));
            open.removeIf(run -> !run.refill());
        }
    }

    private final class Run {
        /** Each is a list of the store with one block. */
        private final Deque<Integer> pieces = new ArrayDeque<>();

        private Block head = new Block(0);
        private int taken;

        void append(Block sorted) {
            cut(
                    sorted,
                    piece -> {
                        largestPiece = Math.max(largestPiece, piece.byteSize());
                        pieces.add(store.newList());
                        store.append(pieces.getLast(), codec.encode(piece.compact()));
                    });
        }

        /** Tells whether any row is left. Reads on early, so that each round moves many rows. */
        boolean refill() {
            if (!pieces.isEmpty() && 2 * taken >= head.rows()) {
                List<Block> parts = new ArrayList<>();
                if (taken < head.rows()) {
                    parts.add(head.slice(taken, head.rows()).compact());
                }
                store.read(pieces.getFirst(), bytes -> parts.add(codec.decode(List.of(bytes))));
                store.release(pieces.remove());
                head = Block.concat(parts);
                taken = 0;
            }
            return taken < head.rows();
        }

        /** Takes the rows that come no later than the last of a block. */
        void takeUpTo(Block bound, List<Block> parts) {
            int low = taken;
            int high = head.rows();
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (order.compare(head, middle, bound, bound.rows() - 1) <= 0) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            if (low > taken) {
                parts.add(head.slice(taken, low).compact());
                taken = low;
            }
        }
    }
}
