package dev.mullion.store.merge;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.parquet.ParquetScan;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.scan.Chain;
import dev.mullion.store.scan.ColumnStatistics;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.Scalars;
import dev.mullion.store.scan.Split;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One of several ranges of a merge's keys, so that workers can share a large bucket. Each slice
 * works out the same bounds from the files' footers.
 *
 * @param column the first key column that has more than one value, by which the runs are thus
 *     sorted
 */
record MergeSlice(Merge merge, int column, int number, int count) implements Split {
    @Override
    public long rows() {
        return merge.rows() / count;
    }

    @Override
    public long weight() {
        return merge.weight() / count;
    }

    @Override
    public BlockReader open() throws IOException {
        List<ColumnStatistics> groups = new ArrayList<>();
        for (ParquetScan.Range file : merge.files().toList()) {
            groups.addAll(file.groupStatistics(column));
        }
        groups.removeIf(group -> group.min() == null);
        groups.sort(
                Comparator.comparing(
                        group -> Objects.requireNonNull(group.min()), Scalars::compare));
        if (groups.isEmpty()) {
            return number == 0 ? merge.open() : () -> null;
        }
        Object from = number == 0 ? null : start(groups, number);
        Object to = number + 1 == count ? null : start(groups, number + 1);
        Filter within = within(from, to);
        return new MergePasses(
                merge,
                files ->
                        new Chain(files.stream().map(file -> file.where(within)).toList())
                                .map(block -> trim(block, from, to)));
    }

    /**
     * The least value of the row group before which the earlier slices have their share of rows.
     */
    private Object start(List<ColumnStatistics> groups, int slice) {
        long wanted = groups.stream().mapToLong(ColumnStatistics::rows).sum() * slice / count;
        int at = 0;
        for (long rows = 0; rows < wanted && at < groups.size() - 1; at++) {
            rows += groups.get(at).rows();
        }
        return Objects.requireNonNull(groups.get(at).min());
    }

    /** NULLs belong to the first slice. */
    private Filter within(@Nullable Object from, @Nullable Object to) {
        Filter below =
                to == null
                        ? Filter.none()
                        : new Filter.Comparison(column, Filter.Operator.LESS, to);
        return from == null
                ? new Filter.Or(List.of(new Filter.IsNull(column), below))
                : new Filter.And(
                        List.of(
                                new Filter.Comparison(column, Filter.Operator.AT_LEAST, from),
                                below));
    }

    private Block trim(Block block, @Nullable Object from, @Nullable Object to) {
        return block.slice(
                from == null ? 0 : rowsBefore(block, from),
                to == null ? block.rows() : rowsBefore(block, to));
    }

    private int rowsBefore(Block block, Object bound) {
        return Groups.firstWhere(
                0,
                block.rows(),
                row -> {
                    Object value =
                            Scalars.get(
                                    block.column(column),
                                    row,
                                    merge.layout().columns().get(column).type());
                    return value != null && Scalars.compare(value, bound) >= 0;
                });
    }
}
