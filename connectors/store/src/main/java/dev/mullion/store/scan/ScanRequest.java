package dev.mullion.store.scan;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a query needs of a source.
 *
 * @param columns the positions of the columns to return, in order
 * @param limit how many rows are enough
 */
public record ScanRequest(List<Integer> columns, Filter filter, long limit)
        implements Serializable {
    public static ScanRequest all(int width) {
        return new ScanRequest(
                IntStream.range(0, width).boxed().toList(), Filter.none(), Long.MAX_VALUE);
    }

    public ScanRequest withColumns(List<Integer> positions) {
        return new ScanRequest(positions, filter, limit);
    }

    public ScanRequest withFilter(Filter condition) {
        return new ScanRequest(columns, condition, limit);
    }

    public ScanRequest withLimit(long rows) {
        return new ScanRequest(columns, filter, rows);
    }
}
