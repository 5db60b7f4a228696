package dev.mullion.store.load;

import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.columnar.block.LongColumn;
import dev.mullion.columnar.hash.KeyTable;
import dev.mullion.columnar.sort.SortKey;
import dev.mullion.store.definition.Bounds;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.Partitioning;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.table.TableMetadata;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the partition of each row. On an AUTO table it makes up those that are missing, under
 * negative ids, for the load's commit to create. It belongs to one thread.
 */
final class PartitionRouter {
    private static final int NONE = -1;

    /** The values of a LIST whose partitions are remembered. A catch-all may see any number. */
    private static final int MAX_REMEMBERED = 1 << 16;

    private final Partitioning partitioning;
    private final int[] positions;
    private final List<ColumnDefinition> columns;
    private final List<TableMetadata.Partition> partitions;
    private final @Nullable Set<Integer> named;
    private final int newBuckets;

    /** In the order of their bounds. */
    private final List<Range> ranges = new ArrayList<>();

    private final Map<List<@Nullable String>, Integer> listed = new HashMap<>();
    private final List<SortKey> keys;
    private KeyTable remembered;
    private int[] partitionOfKey = {};
    private int rest = NONE;

    @SuppressWarnings("ArrayRecordComponent") // Ranges are never compared, and lists are slow.
    private record Range(long[] lower, long[] upper, int partition) {}

    PartitionRouter(LoadPlan plan) {
        TableDefinition table = plan.table().definition();
        partitioning = table.partitioning();
        positions = partitioning.columns().stream().mapToInt(table::position).toArray();
        columns = Arrays.stream(positions).mapToObj(table.columns()::get).toList();
        named = plan.partitions();
        newBuckets = table.distribution().buckets();
        partitions = new ArrayList<>();
        plan.table().partitions().forEach(partition -> add(partition, ranges.size()));
        keys =
                IntStream.range(0, positions.length)
                        .mapToObj(at -> SortKey.ascending(at, columns.get(at).type().columnType()))
                        .toList();
        remembered = new KeyTable(keys);
    }

    /** The table's partitions, and after them those made up so far. The list grows. */
    List<TableMetadata.Partition> partitions() {
        return partitions;
    }

    /** Each row's position in {@link #partitions}. A row that has none gets a problem instead. */
    int[] route(Block block, RowProblems problems) {
        int[] result = new int[block.rows()];
        if (!partitioning.partitioned()) {
            return result;
        }
        Block values = block.project(positions);
        if (partitioning.kind() == Partitioning.Kind.RANGE) {
            routeRanges(values, problems, result);
        } else {
            routeLists(values, problems, result);
        }
        for (int row = 0; row < result.length; row++) {
            if (problems.get(row) != null) {
                continue;
            }
            if (result[row] == NONE) {
                problems.add(row, "the table has no partition for " + describe(values, row));
            } else if (named != null && !named.contains(partitions.get(result[row]).id())) {
                problems.add(
                        row,
                        "%s belongs to partition '%s', which the statement does not name"
                                .formatted(
                                        describe(values, row), partitions.get(result[row]).name()));
            }
        }
        return result;
    }

    private void routeRanges(Block values, RowProblems problems, int[] result) {
        long[] tuple = new long[positions.length];
        Range last = null;
        for (int row = 0; row < result.length; row++) {
            for (int part = 0; part < tuple.length; part++) {
                LongColumn column = (LongColumn) values.column(part);
                // MAXVALUE is above the greatest BIGINT too.
                tuple[part] =
                        column.isNull(row)
                                ? Bounds.MIN
                                : Math.min(column.values()[row], Bounds.MAX - 1);
            }
            if (last == null
                    || Arrays.compare(tuple, last.lower) < 0
                    || Arrays.compare(tuple, last.upper) >= 0) {
                last =
                        findRange(
                                tuple,
                                creates()
                                        && problems.get(row) == null
                                        && !values.column(0).isNull(row));
            }
            result[row] = last == null ? NONE : last.partition;
        }
    }

    private @Nullable Range findRange(long[] tuple, boolean create) {
        int after = 0;
        for (int end = ranges.size(); after < end; ) {
            int middle = (after + end) >>> 1;
            long[] lower = ranges.get(middle).lower;
            if (lower[0] < tuple[0]
                    || (lower[0] == tuple[0] && Arrays.compare(lower, tuple) <= 0)) {
                after = middle + 1;
            } else {
                end = middle;
            }
        }
        if (after > 0 && Arrays.compare(tuple, ranges.get(after - 1).upper) < 0) {
            return ranges.get(after - 1);
        }
        if (!create) {
            return null;
        }
        long gapStart = after == 0 ? Bounds.MIN : ranges.get(after - 1).upper[0];
        long gapEnd = after == ranges.size() ? Bounds.MAX : ranges.get(after).lower[0];
        Bounds bounds =
                AutoPartitions.period(
                        Objects.requireNonNull(partitioning.unit()),
                        columns.get(0).type(),
                        tuple[0],
                        gapStart,
                        gapEnd);
        makeUp(bounds, after);
        return ranges.get(after);
    }

    private void routeLists(Block values, RowProblems problems, int[] result) {
        if (remembered.size() > MAX_REMEMBERED) {
            remembered = new KeyTable(keys);
            partitionOfKey = new int[0];
        }
        int[] ids = remembered.idsOf(values);
        int known = partitionOfKey.length;
        if (known < remembered.size()) {
            partitionOfKey = Arrays.copyOf(partitionOfKey, remembered.size());
            Arrays.fill(partitionOfKey, known, partitionOfKey.length, NONE);
        }
        for (int row = 0; row < result.length; row++) {
            if (partitionOfKey[ids[row]] == NONE && problems.get(row) == null) {
                partitionOfKey[ids[row]] = findList(texts(values, row));
            }
            result[row] = partitionOfKey[ids[row]];
        }
    }

    private int findList(List<@Nullable String> tuple) {
        if (!listed.containsKey(tuple) && rest == NONE && creates()) {
            makeUp(Bounds.list(List.of(tuple)), 0);
        }
        return listed.getOrDefault(tuple, rest);
    }

    private boolean creates() {
        return partitioning.auto() && named == null;
    }

    private void makeUp(Bounds bounds, int placeAmongRanges) {
        TableMetadata.checkPartitionCount(partitions.size() + 1);
        add(
                new TableMetadata.Partition(
                        -1 - partitions.size(),
                        AutoPartitions.name(columns.get(0).type(), bounds),
                        newBuckets,
                        bounds),
                placeAmongRanges);
    }

    private void add(TableMetadata.Partition partition, int placeAmongRanges) {
        Bounds bounds = partition.bounds();
        if (bounds.ranged()) {
            ranges.add(
                    placeAmongRanges,
                    new Range(longs(bounds.lower()), longs(bounds.upper()), partitions.size()));
        } else if (bounds.values().isEmpty()) {
            rest = partitions.size();
        }
        bounds.values().forEach(tuple -> listed.put(tuple, partitions.size()));
        partitions.add(partition);
    }

    private List<@Nullable String> texts(Block values, int row) {
        List<@Nullable String> texts = new ArrayList<>();
        for (int part = 0; part < positions.length; part++) {
            Column column = values.column(part);
            texts.add(
                    column.isNull(row)
                            ? null
                            : ValueText.of(column, row, columns.get(part).type()));
        }
        return texts;
    }

    private String describe(Block values, int row) {
        StringJoiner text = new StringJoiner(", ");
        List<@Nullable String> texts = texts(values, row);
        for (int part = 0; part < positions.length; part++) {
            String value = texts.get(part);
            text.add(
                    columns.get(part).name()
                            + " = "
                            + (value == null ? "NULL" : "'" + RowProblems.shorten(value) + "'"));
        }
        return text.toString();
    }

    private static long[] longs(List<Long> values) {
        return values.stream().mapToLong(Long::longValue).toArray();
    }
}
