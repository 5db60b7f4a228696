package dev.mullion.store.merge;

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
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The files of one index, read as a single run in their stored form, tombstones and all.
 *
 * @param runs the oldest first
 */
public record Merge(RunLayout layout, List<Run> runs) implements Split {
    /**
     * Files that do not overlap, in the order of their keys.
     *
     * @param sorted false if some file was written under a longer key
     */
    public record Run(List<ParquetScan.Range> files, boolean sorted) implements Serializable {}

    /**
     * @param files the oldest first
     * @param filter may rule out row groups, but only by their keys
     */
    public static Merge of(
            Location directory, RunLayout layout, List<DataFile> files, Filter filter) {
        return layout.keyLength() == 0 && !layout.groups()
                ? inTurn(directory, layout, files)
                : ofRuns(directory, layout, Overlaps.runs(layout, files), filter, layout::isRun);
    }

    /** Reads the files one after another, and so merges nothing. */
    public static Merge inTurn(Location directory, RunLayout layout, List<DataFile> files) {
        return ofRuns(directory, layout, List.of(files), Filter.none(), file -> true);
    }

    private static Merge ofRuns(
            Location directory,
            RunLayout layout,
            List<List<DataFile>> runs,
            Filter filter,
            Predicate<DataFile> sorted) {
        List<ParquetField> fields = layout.fields();
        ScanRequest request =
                ScanRequest.all(
                        runs.stream().anyMatch(layout::hasCarries)
                                ? fields.size()
                                : layout.width());
        ParquetScan.Layout read =
                new ParquetScan.Layout(directory, fields, request.withFilter(filter));
        Function<DataFile, ParquetScan.Range> whole =
                file -> new ParquetScan.Range(read, file(file), 0, file.rows());
        return new Merge(
                layout,
                runs.stream()
                        .map(
                                run ->
                                        new Run(
                                                run.stream().map(whole).toList(),
                                                run.stream().allMatch(sorted)))
                        .toList());
    }

    public static ParquetScan.File file(DataFile file) {
        long rowsPerBlock = (long) ((double) file.rows() / file.bytes() * Blocks.MAX_BYTES) + 1;
        return new ParquetScan.File(
                file.path(),
                file.bytes(),
                file.rows(),
                rowsPerBlock < BlockReader.BLOCK_ROWS ? rowsPerBlock : ParquetWriter.GROUP_ROWS,
                true);
    }

    @Override
    public long rows() {
        return files().mapToLong(Split::rows).sum();
    }

    @Override
    public long weight() {
        return files().mapToLong(Split::weight).sum();
    }

    @Override
    public BlockReader open() {
        return new MergePasses(this, Chain::new);
    }

    Stream<ParquetScan.Range> files() {
        return runs.stream().flatMap(run -> run.files.stream());
    }
}
