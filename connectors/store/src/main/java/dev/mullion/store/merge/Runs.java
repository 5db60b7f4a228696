package dev.mullion.store.merge;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Columns;
import dev.mullion.store.io.Location;
import dev.mullion.store.parquet.ParquetWriter;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Blocks;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The work of a compaction. */
public final class Runs {
    /** Rows are collected for a row group until they take this much. */
    private static final long GROUP_BYTES = 16 << 20;

    private Runs() {}

    /**
     * Merges files of one bucket into a new file, or into none if no row is left. Nothing is
     * committed.
     *
     * @param adjacent neighbours in {@link TableSnapshot#files(DataFile.Bucket)}, in that order
     * @param includesOldest whether no file is older, so that a tombstone has nothing left to hide
     */
    public static List<DataFile> merge(
            TableSnapshot snapshot, List<DataFile> adjacent, boolean includesOldest)
            throws IOException {
        DataFile.Bucket bucket = adjacent.get(0).bucket();
        TableMetadata table = snapshot.metadata();
        TableMetadata.Index index = table.indexing().find(bucket.index()).orElseThrow();
        // The oldest rows of a building index are still to come.
        boolean purges = includesOldest && table.indexes().contains(index);
        RunLayout layout = RunLayout.of(table, index);
        Location directory = snapshot.table().directory();
        try (BlockReader reader = Merge.of(directory, layout, adjacent, Filter.none()).open();
                RunFile file = new RunFile(directory, layout, bucket)) {
            List<Block> group = new ArrayList<>();
            long rows = 0;
            long bytes = 0;
            for (Block block = reader.next(); block != null; block = reader.next()) {
                Block kept = Blocks.tight(purges ? layout.withoutTombstones(block, true) : block);
                if (rows + kept.rows() > ParquetWriter.GROUP_ROWS || bytes > GROUP_BYTES) {
                    write(layout, group, file);
                    rows = 0;
                    bytes = 0;
                }
                if (kept.rows() > 0) {
                    group.add(kept);
                    rows += kept.rows();
                    bytes += kept.byteSize();
                }
            }
            if (!group.isEmpty()) {
                write(layout, group, file);
            }
            long first = adjacent.stream().mapToLong(DataFile::first).min().orElseThrow();
            return file.isEmpty()
                    ? List.of()
                    : List.of(
                            file.finish()
                                    .withSequence(first, adjacent.get(adjacent.size() - 1).last()));
        }
    }

    /** Whether a file gains from being merged even alone: every read must else sort it anew. */
    public static boolean isUnsorted(TableMetadata table, DataFile file) {
        TableMetadata.Index index = table.indexing().find(file.bucket().index()).orElseThrow();
        return !table.indexing().droppedKeys().isEmpty()
                && index.definition().groups()
                && !RunLayout.of(table, index).isRun(file);
    }

    private static void write(RunLayout layout, List<Block> group, RunFile file)
            throws IOException {
        Block block = layout.concat(group);
        group.clear();
        file.append(block, Columns.sequence(0, block.rows()));
    }
}
