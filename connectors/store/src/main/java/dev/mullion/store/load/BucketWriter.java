package dev.mullion.store.load;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.ColumnBuilder;
import dev.mullion.columnar.block.Columns;
import dev.mullion.columnar.sort.BlockSorter;
import dev.mullion.columnar.sort.Buckets;
import dev.mullion.columnar.sort.SortKey;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.io.Location;
import dev.mullion.store.parquet.ParquetField;
import dev.mullion.store.parquet.ParquetWriter;
import dev.mullion.store.table.BucketHash;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.PaimonLayout;
import dev.mullion.store.table.TableMetadata;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collects rows by bucket and writes them as sorted files. When memory runs short, the fullest
 * bucket is written. Without a hash key all rows go to one bucket at a time, for fewer files.
 */
final class BucketWriter {
    /** Larger runs sort more slowly, and prune no better by much. */
    private static final int MAX_FILE_ROWS = 8 * ParquetWriter.GROUP_ROWS;

    /** What an empty builder takes, which adds up with many buckets of a wide table. */
    private static final long BUILDER_BYTES = 600;

    private final LoadPlan plan;
    private final long memory;
    private final TableMetadata.Partition partition;
    private final List<ParquetField> fields;
    private final List<SortKey> key;
    private final @Nullable BucketHash hash;
    private final BlockSorter sorter = new BlockSorter();
    private final Map<Integer, Buffer> buffers = new TreeMap<>();
    private final List<Location> written = new ArrayList<>();
    private final List<DataFile> files = new ArrayList<>();
    private long bufferedBytes;
    private long turn;

    BucketWriter(LoadPlan plan, int worker, long memory) {
        this.plan = plan;
        this.memory = memory;
        TableDefinition table = plan.table().definition();
        partition = plan.table().partitions().get(0);
        fields = PaimonLayout.fields(plan.table(), plan.table().base());
        key =
                IntStream.range(0, table.key().size())
                        .mapToObj(at -> SortKey.ascending(at, fields.get(at).type().columnType()))
                        .toList();
        hash =
                table.distribution().hashed() && partition.buckets() > 1
                        ? BucketHash.of(plan.table())
                        : null;
        turn = plan.snapshot() + worker;
    }

    void add(Block block) throws IOException {
        if (hash == null) {
            int bucket = (int) (turn % partition.buckets());
            add(bucket, block, Columns.sequence(0, block.rows()), 0, block.rows());
        } else {
            int count = partition.buckets();
            Buckets rows =
                    Buckets.of(
                            hash.buckets(
                                    block.project(
                                            plan.table().bucketColumns().stream()
                                                    .mapToInt(at -> at)
                                                    .toArray()),
                                    count),
                            count);
            for (int bucket = 0; bucket < count; bucket++) {
                add(bucket, block, rows.rows(), rows.start(bucket), rows.end(bucket));
            }
        }
        while (bufferedBytes > memory) {
            write(Collections.max(buffers.values(), Comparator.comparingLong(Buffer::bytes)));
        }
    }

    /** Writes all buffered rows, and gives up the files written since the last call. */
    List<DataFile> finish() throws IOException {
        for (Buffer buffer : List.copyOf(buffers.values())) {
            write(buffer);
        }
        List<DataFile> finished = List.copyOf(files);
        files.clear();
        written.clear();
        return finished;
    }

    void discard() {
        written.forEach(Location::deleteQuietly);
    }

    private void add(int bucket, Block block, int[] rows, int from, int to) throws IOException {
        if (from == to) {
            return;
        }
        Buffer buffer = buffers.computeIfAbsent(bucket, Buffer::new);
        bufferedBytes -= buffer.bytes();
        for (int index = 0; index < buffer.columns.length; index++) {
            ColumnBuilder builder = buffer.columns[index];
            Column column = block.column(index);
            for (int at = from; at < to; at++) {
                builder.appendFrom(column, rows[at]);
            }
        }
        bufferedBytes += buffer.bytes();
        if (buffer.columns[0].size() >= MAX_FILE_ROWS) {
            write(buffer);
        }
    }

    private void write(Buffer buffer) throws IOException {
        buffers.remove(buffer.bucket);
        bufferedBytes -= buffer.bytes();
        Block block = buffer.drain();
        int[] order =
                key.isEmpty()
                        ? Columns.sequence(0, block.rows())
                        : sorter.sort(block, List.of(), key).rows();
        DataFile.Bucket bucket =
                new DataFile.Bucket(
                        plan.table().indexes().get(0).id(),
                        partition.id(),
                        buffer.bucket,
                        partition.buckets());
        String name = "data-" + UUID.randomUUID() + ".parquet";
        Location location = plan.tableDirectory().resolve(PaimonLayout.path(bucket, name));
        written.add(location);
        ParquetWriter.Written file = ParquetWriter.write(location, fields, block, order);
        files.add(new DataFile(bucket, name, file.bytes(), block.rows(), file.statistics(), 0, 0));
        turn++;
    }

    private final class Buffer {
        private final int bucket;
        private final ColumnBuilder[] columns =
                fields.stream()
                        .map(field -> ColumnBuilder.of(field.type().columnType()))
                        .toArray(ColumnBuilder[]::new);

        Buffer(int bucket) {
            this.bucket = bucket;
        }

        long bytes() {
            long bytes = columns[0].size() == 0 ? 0 : BUILDER_BYTES * columns.length;
            for (ColumnBuilder column : columns) {
                bytes += column.byteSize();
            }
            return bytes;
        }

        /** Lets go of each builder's arrays as soon as its column is built. */
        Block drain() {
            int rows = columns[0].size();
            Column[] built = new Column[columns.length];
            Arrays.setAll(
                    built,
                    index -> {
                        Column column = columns[index].build();
                        columns[index] = ColumnBuilder.of(fields.get(index).type().columnType());
                        return column;
                    });
            return new Block(rows, built);
        }
    }
}
