package dev.mullion.store.table;

import dev.mullion.store.io.Location;
import dev.mullion.store.scan.ColumnStatistics;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One Parquet file of a table: a run, sorted by its index's key. A key comes once in it, unless the
 * index keeps duplicates.
 *
 * @param statistics by physical column name
 * @param first the sequence number of the oldest rows in it
 * @param last that of the newest, which orders the runs of a bucket
 */
public record DataFile(
        Bucket bucket,
        String name,
        long bytes,
        long rows,
        Map<String, ColumnStatistics> statistics,
        long first,
        long last)
        implements Serializable {
    public static final Comparator<DataFile> OLDEST_FIRST =
            Comparator.comparingLong(DataFile::last).thenComparing(DataFile::name);

    /** A sequence number is a snapshot's id, followed by this many bits for a place in it. */
    private static final int PLACE_BITS = 24;

    /** Bucket {@code number} of the {@code count} that one index has in one partition. */
    public record Bucket(int index, int partition, int number, int count) implements Serializable {
        /** The bucket that holds the same rows in another index. */
        public Bucket inIndex(int id) {
            return new Bucket(id, partition, number, count);
        }
    }

    /** The files, in their order, as the rows of one snapshot. */
    public static List<DataFile> inSnapshot(long snapshot, List<DataFile> files) {
        return numbered(snapshot << PLACE_BITS, files);
    }

    /** The files, in their order, after the rows of one snapshot and before those of the next. */
    public static List<DataFile> afterSnapshot(long snapshot, List<DataFile> files) {
        return numbered((2 * snapshot + 1) << (PLACE_BITS - 1), files);
    }

    /** Removes files that no commit will list. */
    public static void delete(Location table, List<DataFile> files) {
        table.deleteQuietly(files.stream().map(DataFile::path).toList());
    }

    /** The snapshot that its oldest rows belong to. */
    public long firstSnapshot() {
        return first >> PLACE_BITS;
    }

    /** The snapshot that its newest rows belong to. */
    public long lastSnapshot() {
        return last >> PLACE_BITS;
    }

    /** Where the file is, below the table's directory. */
    public String path() {
        return PaimonLayout.path(bucket, name);
    }

    public DataFile withSequence(long oldest, long newest) {
        return new DataFile(bucket, name, bytes, rows, statistics, oldest, newest);
    }

    /** The same file in another partition, which only a file of a new partition can be. */
    public DataFile inPartition(int id) {
        Bucket place = new Bucket(bucket.index(), id, bucket.number(), bucket.count());
        return new DataFile(place, name, bytes, rows, statistics, first, last);
    }

    private static List<DataFile> numbered(long start, List<DataFile> files) {
        return IntStream.range(0, files.size())
                .mapToObj(place -> files.get(place).withSequence(start + place, start + place))
                .toList();
    }
}
