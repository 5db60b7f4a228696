package dev.mullion.store.table;

import dev.mullion.store.scan.ColumnStatistics;
import java.io.Serializable;
import java.util.Map;

/**
 * One Parquet file of a table, sorted by its index's key.
 *
 * @param statistics by physical column name
 */
public record DataFile(
        Bucket bucket, String name, long bytes, long rows, Map<String, ColumnStatistics> statistics)
        implements Serializable {

    /** Bucket {@code number} of the {@code count} that one index has in one partition. */
    public record Bucket(int index, int partition, int number, int count) implements Serializable {}

    /** Where the file is, below the table's directory. */
    public String path() {
        return PaimonLayout.path(bucket, name);
    }
}
