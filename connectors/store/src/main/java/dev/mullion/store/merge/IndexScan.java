package dev.mullion.store.merge;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.parquet.ParquetScan;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import dev.mullion.store.table.Claim;
import dev.mullion.store.table.DataFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads files of one index as a query sees them: merged, without tombstones, and with whole sums.
 */
public final class IndexScan implements Scan {
    private final Claim claim;
    private final List<Piece> pieces = new ArrayList<>();

    /**
     * @param units lists of files, the oldest first, that share no key with another list
     * @param merging whether the files of a list must be merged
     */
    public IndexScan(
            Claim claim,
            RunLayout index,
            List<List<DataFile>> units,
            boolean merging,
            ScanRequest request) {
        this.claim = claim;
        List<DataFile> files = units.stream().flatMap(List::stream).toList();
        List<Integer> needed = new ArrayList<>(request.columns());
        if (index.hasTombstones(files)) {
            needed.add(index.deleteSign());
        }
        // The sum in one file, or a value that a later file replaces, says nothing of the row.
        IntPredicate finalAlone =
                at ->
                        at < index.keyLength()
                                || !index.groups()
                                || (merging && index.columns().get(at).carry() == null);
        Filter aloneFilter =
                request.filter().renumber(at -> finalAlone.test(at) ? at : RunLayout.NONE);
        Filter keyFilter =
                request.filter().renumber(at -> at < index.keyLength() ? at : RunLayout.NONE);
        ScanOutput alone =
                ScanOutput.of(index, index.select(needed, false), request.columns(), keyFilter);
        ScanOutput merged =
                ScanOutput.of(index, index.select(needed, true), request.columns(), keyFilter);
        ParquetScan.Layout read =
                alone.read(claim.table(), index, alone.layout().hasCarries(files), aloneFilter);
        for (List<DataFile> unit : units) {
            List<List<DataFile>> clusters =
                    merging ? Overlaps.clusters(index, unit) : unit.stream().map(List::of).toList();
            for (List<DataFile> cluster : clusters) {
                DataFile file = cluster.get(0);
                if (cluster.size() > 1 || (merging && !index.isRun(file))) {
                    pieces.add(
                            Piece.of(
                                    Merge.of(claim.table(), merged.layout(), cluster, keyFilter),
                                    merged,
                                    cluster));
                } else if (mayMatch(index, file, aloneFilter)) {
                    pieces.add(
                            Piece.of(
                                    new ParquetScan.Range(read, Merge.file(file), 0, file.rows()),
                                    alone,
                                    cluster));
                }
            }
        }
    }

    /** False only if the file's statistics rule the filter out. */
    public static boolean mayMatch(RunLayout index, DataFile file, Filter filter) {
        return filter.mayMatch(at -> RunLayout.statistics(file, index.columns().get(at).field()));
    }

    @Override
    public long rows() {
        return pieces.stream().mapToLong(Split::rows).sum();
    }

    @Override
    public boolean ordered() {
        return false;
    }

    @Override
    public Optional<Claim> claim() {
        return Optional.of(claim);
    }

    /** The rows of a unit come in the same order however they are split. */
    @Override
    public List<Split> splits(int workers) {
        long target = rows() / ((long) workers * SPLITS_PER_WORKER);
        List<Split> splits = new ArrayList<>();
        for (Piece piece : pieces) {
            if (piece.source instanceof ParquetScan.Range range) {
                range.cut(target)
                        .forEach(
                                part ->
                                        splits.add(
                                                new Piece(
                                                        part,
                                                        piece.output,
                                                        piece.partition,
                                                        piece.bucket)));
            } else {
                splits.add(piece);
            }
        }
        return splits;
    }

    private record Piece(Split source, ScanOutput output, int partition, int bucket)
            implements Split {
        static Piece of(Split source, ScanOutput output, List<DataFile> files) {
            DataFile.Bucket first = files.get(0).bucket();
            return new Piece(
                    source,
                    output,
                    files.stream().allMatch(file -> file.bucket().partition() == first.partition())
                            ? first.partition()
                            : MIXED,
                    files.stream().allMatch(file -> file.bucket().number() == first.number())
                            ? first.number()
                            : MIXED);
        }

        @Override
        public long rows() {
            return source.rows();
        }

        @Override
        public long weight() {
            return source.weight();
        }

        @Override
        public BlockReader open() throws IOException {
            BlockReader stored = source.open();
            return new BlockReader() {
                @Override
                public @Nullable Block next() throws IOException {
                    for (Block block = stored.next(); block != null; block = stored.next()) {
                        Block rows = output.apply(block);
                        if (rows.rows() > 0) {
                            return rows;
                        }
                    }
                    return null;
                }

                @Override
                public void close() throws IOException {
                    stored.close();
                }
            };
        }
    }
}
