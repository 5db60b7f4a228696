package dev.mullion.connector;

import dev.mullion.store.table.TableScan;
import java.util.List;
import java.util.stream.Collectors;

/** What a scan reads, for EXPLAIN. */
public sealed interface ScanDescription {
    /** The rows that the scan is expected to read. */
    long rows();

    /**
     * A scan of one index of a stored table.
     *
     * @param text the table, with the index, partitions and buckets that are read
     */
    record Stored(String table, String text, long rows, long bytes) implements ScanDescription {
        public static Stored of(String table, String index, TableScan scan, List<String> notes) {
            String text =
                    "%s (rollup: %s; partitions=%d/%d; buckets=%d/%d%s)"
                            .formatted(
                                    table,
                                    index,
                                    scan.partitionsRead(),
                                    scan.partitions(),
                                    scan.bucketsRead(),
                                    scan.buckets(),
                                    notes.stream()
                                            .map(note -> "; " + note)
                                            .collect(Collectors.joining()));
            return new Stored(table, text, scan.rows(), scan.bytes());
        }
    }

    /**
     * A scan of a table function.
     *
     * @param call the function and its main argument, such as {@code numbers(10)}
     */
    record Function(String call, long rows) implements ScanDescription {}
}
