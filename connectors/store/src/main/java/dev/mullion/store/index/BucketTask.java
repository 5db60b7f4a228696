package dev.mullion.store.index;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.block.Block;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.merge.Merge;
import dev.mullion.store.merge.RunLayout;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Blocks;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.table.Claim;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads files of one base bucket, and writes their rows anew for some indexes. The new files count
 * as the rows of the snapshot that was read.
 *
 * @param dropped the positions of rows to leave out, as a bitmap's bytes. If it is null the base is
 *     left alone, and else it is written too.
 */
public record BucketTask(
        Claim read,
        DataFile.Bucket bucket,
        Merge source,
        List<Derivation> derivations,
        @Nullable Bytes dropped)
        implements Rebuild.Task {

    /** Bytes that travel with the task, or that it reads from a file. */
    interface Bytes extends Serializable {
        byte[] read() throws IOException;
    }

    /** A task for each bucket of some base files, which fills other indexes from them. */
    public static List<Rebuild.Task> deriving(
            TableSnapshot snapshot, List<DataFile> baseFiles, List<TableMetadata.Index> indexes) {
        TableMetadata table = snapshot.metadata();
        List<Derivation> derivations = Derivation.of(table, indexes);
        RunLayout base = RunLayout.of(table, table.base());
        RunLayout needed =
                base.select(
                        derivations.stream().flatMap(Derivation::sources).map(base::find).toList(),
                        base.groups());
        List<Rebuild.Task> tasks = new ArrayList<>();
        baseFiles.stream()
                .collect(
                        Collectors.groupingBy(
                                DataFile::bucket, LinkedHashMap::new, Collectors.toList()))
                .forEach(
                        (bucket, files) ->
                                tasks.add(
                                        new BucketTask(
                                                snapshot.claim(),
                                                bucket,
                                                Merge.of(
                                                        snapshot.table().directory(),
                                                        needed,
                                                        files,
                                                        Filter.none()),
                                                derivations,
                                                null)));
        return tasks;
    }

    @Override
    public long rows() {
        return source.rows();
    }

    @Override
    public List<DataFile> run(int workers) {

        Lease lease = read.hold();
        try (lease;
                BlockReader reader = source.open();
                RunWriter writer =
                        new RunWriter(
                                read.table(),
                                source.layout(),
                                dropped != null,
                                derivations,
                                RunWriter.defaultMemory(workers))) {
            Bitmap64 doomed = dropped == null ? Bitmap64.EMPTY : Bitmap64.read(dropped.read());
            long position = 0;
            for (Block block = reader.next(); block != null; block = reader.next()) {
                writer.add(bucket, without(block, doomed, position));
                position += block.rows();
            }
            return DataFile.inSnapshot(read.snapshot(), writer.finish());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Block without(Block block, Bitmap64 doomed, long first) {
        boolean[] gone = new boolean[block.rows()];
        doomed.between(first, first + block.rows() - 1)
                .iterator()
                .forEachRemaining((long position) -> gone[(int) (position - first)] = true);
        return Blocks.filter(block, row -> !gone[row]);
    }
}
