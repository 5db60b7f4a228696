package dev.mullion.store.merge;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.io.Location;
import dev.mullion.store.parquet.ParquetField;
import dev.mullion.store.parquet.ParquetScan;
import dev.mullion.store.parquet.ParquetWriter;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Blocks;
import dev.mullion.store.scan.Chain;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import dev.mullion.store.table.DataFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files of one index, read as a single run in their stored form, tombstones and all.
 *
 * @param runs the oldest first. Each lists files that do not overlap, in the order of their keys.
 */
public record Merge(RunLayout layout, List<List<ParquetScan.Range>> runs) implements Split {
    /** What the current blocks of all runs may take. More runs are merged in several passes. */
    private static final long MEMORY = 64 << 20;

    private static final int MIN_OPEN_RUNS = 4;
    private static final int MAX_OPEN_RUNS = 128;

    /** A value is held as read, joined with the others and merged, with some scratch space. */
    private static final int BYTES_PER_VALUE = 5 * Long.BYTES;

    /** A guess at how much larger than in their file strings are, all copies counted. */
    private static final int EXPANSION = 6;

    /**
     * @param files the oldest first
     * @param filter may rule out row groups, but only by their keys
     */
    public static Merge of(
            Location directory, RunLayout layout, List<DataFile> files, Filter filter) {
        return layout.keyLength() == 0 && !layout.groups()
                ? inTurn(directory, layout, files)
                : ofRuns(directory, layout, Overlaps.runs(layout, files), filter);
    }

    /** Reads the files one after another, and so merges nothing. */
    public static Merge inTurn(Location directory, RunLayout layout, List<DataFile> files) {
        return ofRuns(directory, layout, List.of(files), Filter.none());
    }

    private static Merge ofRuns(
            Location directory, RunLayout layout, List<List<DataFile>> runs, Filter filter) {
        List<ParquetField> fields = layout.fields();
        ScanRequest request =
                ScanRequest.all(
                        runs.stream().anyMatch(layout::hasCarries)
                                ? fields.size()
                                : layout.width());
        ParquetScan.Layout read =
                new ParquetScan.Layout(directory, fields, request.withFilter(filter));
        return new Merge(
                layout,
                runs.stream()
                        .map(
                                run ->
                                        run.stream()
                                                .map(
                                                        file ->
                                                                new ParquetScan.Range(
                                                                        read,
                                                                        file(file),
                                                                        0,
                                                                        file.rows()))
                                                .toList())
                        .toList());
    }

    static ParquetScan.File file(DataFile file) {
        long rowsPerBlock = (long) ((double) file.rows() / file.bytes() * Blocks.MAX_BYTES) + 1;
        return new ParquetScan.File(
                file.path(),
                file.bytes(),
                file.rows(),
                rowsPerBlock < BlockReader.BLOCK_ROWS ? rowsPerBlock : ParquetWriter.GROUP_ROWS);
    }

    @Override
    public long rows() {
        return runs.stream().flatMap(List::stream).mapToLong(Split::rows).sum();
    }

    @Override
    public long weight() {
        return runs.stream().flatMap(List::stream).mapToLong(Split::weight).sum();
    }

    @Override
    public BlockReader open() {
        return new Passes();
    }

    private int openRuns() {
        boolean strings = layout.columns().stream().anyMatch(part -> !part.type().isLong());
        double largest = 1;
        for (ParquetScan.Range range : runs.stream().flatMap(List::stream).toList()) {
            double rows = Math.min(range.rows(), BlockReader.BLOCK_ROWS);
            double bytes =
                    strings
                            ? Math.min(rows * range.file().bytes() / range.rows(), Blocks.MAX_BYTES)
                            : 0;
            largest =
                    Math.max(largest, rows * layout.width() * BYTES_PER_VALUE + bytes * EXPANSION);
        }
        return (int) Math.max(MIN_OPEN_RUNS, Math.min(MAX_OPEN_RUNS, MEMORY / largest));
    }

    /** Merges neighbours into a temporary file, until few enough runs are left. */
    private final class Passes implements BlockReader {
        private final Spill spill = new Spill();
        private @Nullable BlockReader reader;

        @Override
        public @Nullable Block next() throws IOException {
            if (reader == null) {
                List<BlockReader> left = new ArrayList<>(runs.stream().map(Chain::new).toList());
                int limit = openRuns();
                // The newest runs tend to be the smallest, so they go first.
                for (int end = left.size(); left.size() > limit; ) {
                    int count = Math.min(limit, left.size() - limit + 1);
                    end = end < count ? left.size() : end;
                    List<BlockReader> neighbours = left.subList(end - count, end);
                    BlockReader merged = setAside(List.copyOf(neighbours));
                    neighbours.clear();
                    end -= count;
                    left.add(end, merged);
                }
                reader = left.size() == 1 ? left.get(0) : new MergingReader(layout, left);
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

        private BlockReader setAside(List<BlockReader> neighbours) throws IOException {
            Deque<Spill.Ticket> tickets = new ArrayDeque<>();
            try (BlockReader merged = new MergingReader(layout, neighbours)) {
                for (Block block = merged.next(); block != null; block = merged.next()) {
                    tickets.add(spill.write(block));
                }
            }
            return () -> tickets.isEmpty() ? null : spill.read(tickets.remove());
        }
    }
}
