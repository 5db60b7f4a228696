package dev.mullion.connector;

/** What a scan reads, for EXPLAIN. */
public sealed interface ScanDescription {
    /** The rows that the scan is expected to read. */
    long rows();

    /** A scan of one index of a stored table. The base index has the table's name. */
    record Stored(
            String table,
            String index,
            int partitionsRead,
            int partitions,
            int bucketsRead,
            int buckets,
            long rows)
            implements ScanDescription {}

    /**
     * A scan of a table function.
     *
     * @param call the function and its main argument, such as {@code numbers(10)}
     */
    record Function(String call, long rows) implements ScanDescription {}
}
