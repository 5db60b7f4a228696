package dev.mullion.store.index;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.store.io.Location;
import dev.mullion.store.merge.Merge;
import dev.mullion.store.merge.RunLayout;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.table.Conflict;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.Rivals;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Deletes rows of a DUPLICATE or AGGREGATE table, by writing every index of their buckets anew from
 * the rows that survive. Loads that commit meanwhile keep their rows, and stay the newer ones.
 */
public final class Deletion implements Rebuild {
    /**
     * A worker gets its tasks in one message, so only this much of the positions goes with them.
     */
    private static final int INLINE_BYTES = 1 << 16;

    private final TableSnapshot read;
    private final Set<DataFile.Bucket> buckets;
    private final List<Task> tasks = new ArrayList<>();

    private long positionBytes;

    private Deletion(
            TableSnapshot read,
            Map<DataFile.Bucket, Bitmap64> positions,
            @Nullable Location scratch) {
        this.read = read;
        buckets = Set.copyOf(positions.keySet());
        TableMetadata table = read.metadata();
        List<Derivation> derivations = Derivation.of(table, table.indexing().all());
        RunLayout base = RunLayout.of(table, table.base());
        positions.forEach(
                (bucket, doomed) -> {
                    List<DataFile> files = read.files(bucket);
                    Location directory = read.table().directory();
                    Merge source =
                            base.groups()
                                    ? Merge.of(directory, base, files, Filter.none())
                                    : Merge.inTurn(directory, base, files);
                    tasks.add(
                            new BucketTask(
                                    read.claim(),
                                    bucket,
                                    source,
                                    derivations,
                                    ship(doomed.toBytes(), scratch)));
                });
    }

    private BucketTask.Bytes ship(byte[] positions, @Nullable Location scratch) {
        positionBytes += positions.length;
        if (scratch == null || positionBytes <= INLINE_BYTES) {
            return () -> positions;
        }
        Location file = scratch.resolve("positions-" + tasks.size());
        try (OutputStream out = file.files().newOutputStream(file.path(), false)) {
            out.write(positions);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file::bytes;
    }

    /**
     * @param positions for some base buckets, the places from 0 of the rows to delete, among those
     *     that the bucket's splits give, in their order, in a merged scan with no filter
     * @param scratch a folder for files that must last until the tasks have run
     */
    public static Deletion of(
            TableSnapshot read, Map<DataFile.Bucket, Bitmap64> positions, Location scratch) {
        return new Deletion(read, positions, scratch);
    }

    /** For tasks that run in this process. */
    public static Deletion of(TableSnapshot read, Map<DataFile.Bucket, Bitmap64> positions) {
        return new Deletion(read, positions, null);
    }

    @Override
    public List<Task> tasks() {
        return tasks;
    }

    /**
     * @throws Conflict if the buckets have had anything but loads since they were read
     */
    @Override
    public void commit(List<DataFile> files) {
        Rivals rivals = new Rivals(read.id());
        try {
            read.table().commit(head -> change(head, rivals, files));
        } catch (Conflict e) {
            DataFile.delete(read.table().directory(), files);
            throw e;
        }
    }

    private Optional<Table.Change> change(TableSnapshot head, Rivals rivals, List<DataFile> files) {
        if (buckets.isEmpty()) {
            return Optional.empty();
        }
        rivals.checkStillAfter(read.metadata(), head, buckets);
        List<DataFile> old =
                buckets.stream()
                        .map(DataFile.Bucket::partition)
                        .distinct()
                        .flatMap(partition -> head.partitionFiles(partition).stream())
                        .filter(
                                file ->
                                        file.lastSnapshot() <= read.id()
                                                && buckets.contains(
                                                        file.bucket()
                                                                .inIndex(TableMetadata.BASE_ID)))
                        .toList();
        return Optional.of(new Table.Change(head.metadata(), files, old));
    }
}
