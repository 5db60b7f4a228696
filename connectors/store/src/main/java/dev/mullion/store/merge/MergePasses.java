package dev.mullion.store.merge;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.parquet.ParquetScan;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Blocks;
import dev.mullion.store.scan.Chain;
import dev.mullion.store.scan.Split;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a merge in bounded memory. Runs too many to be open at once are first merged on disk. */
final class MergePasses implements BlockReader {
    /** What the current blocks of all open runs may take. */
    private static final long MEMORY = 64 << 20;

    /** How many bytes of an unsorted file are sorted at a time. */
    private static final long SORTED_BYTES = MEMORY / 4;

    private static final int MIN_OPEN_RUNS = 4;
    private static final int MAX_OPEN_RUNS = 128;

    /** A value is held as read, joined with the others and merged, with some scratch space. */
    private static final int BYTES_PER_VALUE = 5 * Long.BYTES;

    /** Likewise a string. */
    private static final int STRING_COPIES = 4;

    private final Merge merge;
    private final Function<List<ParquetScan.Range>, BlockReader> opener;
    private final RunLayout layout;
    private final Spill spill = new Spill();
    private @Nullable BlockReader reader;

    /**
     * @param opener reads the files of a sorted run
     */
    MergePasses(Merge merge, Function<List<ParquetScan.Range>, BlockReader> opener) {
        this.opener = opener;
        this.merge = merge;
        layout = merge.layout();
    }

    @Override
    public @Nullable Block next() throws IOException {
        if (reader == null) {
            List<BlockReader> runs = new ArrayList<>();
            for (Merge.Run run : merge.runs()) {
                runs.addAll(run.sorted() ? List.of(opener.apply(run.files())) : sort(run));
            }
            if (runs.size() > MIN_OPEN_RUNS) {
                reduce(runs, maxOpenRuns());
            }
            reader = runs.size() == 1 ? runs.get(0) : new MergingReader(layout, runs);
        }
        return reader.next();
    }

    @Override
    public void close() throws IOException {
        try (spill) {
            if (reader != null) {
                reader.close();
            }
        }
    }

    /**
     * Merges neighbours until few enough are left. The newest tend to be small, so they go first.
     */
    private void reduce(List<BlockReader> runs, int limit) throws IOException {
        for (int end = runs.size(); runs.size() > limit; ) {
            int count = Math.min(limit, runs.size() - limit + 1);
            end = end < count ? runs.size() : end;
            List<BlockReader> neighbours = runs.subList(end - count, end);
            BlockReader merged = setAside(new MergingReader(layout, neighbours));
            neighbours.clear();
            end -= count;
            runs.add(end, merged);
        }
    }

    private List<BlockReader> sort(Merge.Run unsorted) throws IOException {
        List<BlockReader> runs = new ArrayList<>();
        Combiner combiner = new Combiner(layout);
        try (BlockReader files = new Chain(unsorted.files())) {
            for (Block block = files.next(); block != null; ) {
                List<Block> some = new ArrayList<>();
                for (long bytes = 0; block != null && bytes < SORTED_BYTES; block = files.next()) {
                    some.add(block);
                    bytes += block.byteSize() + block.rows();
                }
                Deque<Block> sorted =
                        new ArrayDeque<>(Blocks.cut(combiner.merge(layout.concat(some))));
                runs.add(setAside(sorted::poll));
            }
        }
        return runs;
    }

    private BlockReader setAside(BlockReader run) throws IOException {
        Deque<Spill.Ticket> tickets = new ArrayDeque<>();
        try (run) {
            for (Block block = run.next(); block != null; block = run.next()) {
                tickets.add(spill.write(block));
            }
        }
        return () -> tickets.isEmpty() ? null : spill.read(tickets.remove());
    }

    /** A file's size says little of its strings, which may have been packed a hundredfold. */
    private int maxOpenRuns() throws IOException {
        long rows = Math.min(merge.files().mapToLong(Split::rows).max().orElseThrow(), BLOCK_ROWS);
        long largest = 1 + rows * layout.width() * BYTES_PER_VALUE;
        if (layout.columns().stream().anyMatch(part -> !part.type().isLong())) {
            ParquetScan.Range sample =
                    merge.files()
                            .max(Comparator.comparingLong(range -> range.file().bytes()))
                            .orElseThrow();
            largest += STRING_COPIES * sample.blockBytes();
        }
        return (int) Math.max(MIN_OPEN_RUNS, Math.min(MAX_OPEN_RUNS, MEMORY / largest));
    }
}
