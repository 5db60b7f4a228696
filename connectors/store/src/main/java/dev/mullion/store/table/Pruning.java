package dev.mullion.store.table;

import dev.mullion.store.definition.Bounds;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.scan.ColumnStatistics;
import dev.mullion.store.scan.Filter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the partitions and buckets that can hold rows which pass a filter. */
final class Pruning {
    /** With more keys than this in a filter, nearly every bucket holds one. */
    private static final int MAX_KEYS = 4096;

    private final TableMetadata table;
    private final List<Integer> partitionColumns;

    /** Counts the base's columns. */
    private final Filter filter;

    private final Map<Integer, BitSet> bucketsByCount = new HashMap<>();

    /**
     * @param filter counts the columns of the index
     */
    Pruning(TableMetadata table, IndexDefinition index, Filter filter) {
        this.table = table;
        TableDefinition definition = table.definition();
        partitionColumns =
                definition.partitioning().columns().stream().map(definition::position).toList();
        this.filter =
                filter.renumber(
                        at -> {
                            IndexColumn column = index.columns().get(at);
                            return column.column() == null || column.aggregation() != null
                                    ? -1
                                    : definition.position(column.column());
                        });
    }

    boolean mayMatch(Bounds bounds) {
        if (bounds.ranged()) {
            return mayMatch(part -> rangeStatistics(bounds, part));
        }
        return bounds.values().isEmpty()
                || bounds.values().stream()
                        .anyMatch(
                                tuple -> mayMatch(part -> valueStatistics(tuple.get(part), part)));
    }

    /** Which of a partition's {@code count} buckets may match. */
    BitSet buckets(int count) {
        return bucketsByCount.computeIfAbsent(count, this::findBuckets);
    }

    private boolean mayMatch(Function<Integer, ColumnStatistics> ofPart) {
        // A long IN list asks for the same column again and again.
        Map<Integer, ColumnStatistics> known = new HashMap<>();
        return filter.mayMatch(
                at ->
                        partitionColumns.contains(at)
                                ? known.computeIfAbsent(partitionColumns.indexOf(at), ofPart)
                                : ColumnStatistics.UNKNOWN);
    }

    /** A range bounds a column only if it fixes all those before it. */
    private static ColumnStatistics rangeStatistics(Bounds bounds, int part) {
        if (!bounds.lower().subList(0, part).equals(bounds.upper().subList(0, part))) {
            return ColumnStatistics.UNKNOWN;
        }
        long lower = bounds.lower().get(part);
        long upper = bounds.upper().get(part);
        boolean reachesUpper =
                upper == Bounds.MAX
                        || bounds.upper().stream()
                                .skip(part + 1L)
                                .anyMatch(later -> later != Bounds.MIN);
        return new ColumnStatistics(
                Long.MAX_VALUE,
                lower == Bounds.MIN ? ColumnStatistics.UNKNOWN_COUNT : 0,
                lower,
                reachesUpper ? upper : upper - 1);
    }

    private ColumnStatistics valueStatistics(@Nullable String text, int part) {
        return ColumnStatistics.ofValue(
                1,
                PartitionValues.scalar(
                        table.definition().columns().get(partitionColumns.get(part)), text));
    }

    private BitSet findBuckets(int count) {
        BitSet buckets = new BitSet(count);
        Optional<List<List<@Nullable Object>>> keys = keys();
        if (keys.isEmpty()) {
            buckets.set(0, count);
        } else {
            BucketHash hash = BucketHash.of(table);
            keys.get().forEach(key -> buckets.set(hash.bucket(key.toArray(), count)));
        }
        return buckets;
    }

    /** Every bucket key that the filter allows, if it allows only a few. */
    private Optional<List<List<@Nullable Object>>> keys() {
        List<List<@Nullable Object>> keys = List.of(List.of());
        for (int position : table.bucketColumns()) {
            Optional<List<@Nullable Object>> values = filter.possibleValues(position);
            if (values.isEmpty() || (long) keys.size() * values.get().size() > MAX_KEYS) {
                return Optional.empty();
            }
            List<List<@Nullable Object>> longer = new ArrayList<>();
            for (List<@Nullable Object> prefix : keys) {
                for (Object value : values.get()) {
                    List<@Nullable Object> key = new ArrayList<>(prefix);
                    key.add(value);
                    longer.add(key);
                }
            }
            keys = longer;
        }
        return table.bucketColumns().isEmpty() ? Optional.empty() : Optional.of(keys);
    }
}
