package dev.mullion.store.check;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.sort.RowOrder;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Location;
import dev.mullion.store.merge.Merge;
import dev.mullion.store.merge.RunLayout;
import dev.mullion.store.parquet.ParquetField;
import dev.mullion.store.parquet.ParquetFile;
import dev.mullion.store.parquet.ParquetScan;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Blocks;
import dev.mullion.store.scan.ColumnStatistics;
import dev.mullion.store.scan.Scalars;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.table.BucketHash;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads every byte of one data file, and holds its rows to what queries assume of them. */
final class FileCheck {
    private final TableMetadata table;
    private final Location directory;
    private final DataFile file;
    private final Location location;
    private final RunLayout layout;
    private final RowOrder order;
    private final List<ParquetField> fields;
    private final long[] nulls;
    private @Nullable Block previous;

    FileCheck(TableSnapshot snapshot, DataFile file) {
        this.file = file;
        table = snapshot.metadata();
        directory = snapshot.table().directory();
        location = directory.resolve(file.path());
        layout = RunLayout.of(table, table.indexing().find(file.bucket().index()).orElseThrow());
        order = new RowOrder(layout.key());
        fields = layout.fields();
        nulls = new long[fields.size()];
    }

    /** Returns the number of rows, or fails with a message that names the file. */
    long run() {
        try (BlockReader reader = open()) {
            for (Block block = reader.next(); block != null; block = reader.next()) {
                checkBounds(block);
                checkOrder(block);
                checkBucket(block);
            }
        } catch (IOException e) {
            throw FileErrors.damaged(location, e);
        }
        for (int at = 0; at < nulls.length; at++) {
            require(
                    nulls[at] == RunLayout.statistics(file, fields.get(at)).nulls(),
                    "Its NULLs are not those that its manifest counts");
        }
        return file.rows();
    }

    /** The columns of the index come first, and then those that it has dropped since. */
    private BlockReader open() throws IOException {
        List<ParquetField> all = new ArrayList<>(fields);
        Set<String> names = fields.stream().map(ParquetField::name).collect(Collectors.toSet());
        try (ParquetFile parquet = ParquetFile.open(location, file.bytes(), true)) {
            parquet.checkEnds();
            parquet.fields().stream().filter(own -> !names.contains(own.name())).forEach(all::add);
        }
        var columns = new ParquetScan.Layout(directory, all, ScanRequest.all(all.size()));
        return new ParquetScan.Range(columns, Merge.file(file), 0, file.rows()).open();
    }

    private void checkBounds(Block block) {
        for (int at = 0; at < nulls.length; at++) {
            Column column = block.column(at);
            Block present =
                    Blocks.filter(new Block(block.rows(), column), row -> !column.isNull(row));
            nulls[at] += block.rows() - present.rows();
            ColumnStatistics listed = RunLayout.statistics(file, fields.get(at));
            ColumnStatistics found =
                    ColumnStatistics.of(
                            present.rows(),
                            0,
                            present.column(0),
                            fields.get(at).type().columnType());
            require(
                    inOrder(listed.min(), found.min()) && inOrder(found.max(), listed.max()),
                    "Its values are outside the bounds that its manifest gives");
        }
    }

    private static boolean inOrder(@Nullable Object low, @Nullable Object high) {
        return low == null || high == null || Scalars.compare(low, high) <= 0;
    }

    private void checkOrder(Block block) {
        if (!layout.isRun(file)) {
            return;
        }
        if (previous != null) {
            checkStep(order.compare(previous, previous.rows() - 1, block, 0));
        }
        for (int row = 1; row < block.rows(); row++) {
            checkStep(order.compare(block, row - 1, block, row));
        }
        previous = block;
    }

    private void checkStep(int comparison) {
        require(comparison <= 0, "Its rows are not in the order of their key");
        require(comparison < 0 || !layout.groups(), "It has a key twice");
    }

    /** The rows of another index follow those of the base, with which they are compared. */
    private void checkBucket(Block block) {
        DataFile.Bucket bucket = file.bucket();
        int[] columns = table.bucketColumns().stream().mapToInt(Integer::intValue).toArray();
        if (bucket.index() == TableMetadata.BASE_ID && columns.length > 0) {
            int[] buckets = BucketHash.of(table).buckets(block.project(columns), bucket.count());
            require(
                    Arrays.stream(buckets).allMatch(number -> number == bucket.number()),
                    "It has a row of another bucket");
        }
    }

    private void require(boolean holds, String otherwise) {
        if (!holds) {
            throw FileErrors.damaged(location, otherwise);
        }
    }
}
