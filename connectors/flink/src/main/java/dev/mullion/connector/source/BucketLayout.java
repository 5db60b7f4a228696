package dev.mullion.connector.source;

import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import dev.mullion.store.table.Ledger;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How the rows of a scan lie in hash buckets, which are the same in all partitions that it reads.
 *
 * @param family is equal for the tables of one colocation group, and else for one table
 * @param columns where the scan's output has the bucket columns
 * @param rows about how many each bucket has
 */
public record BucketLayout(
        String family, List<Integer> columns, List<SqlType> types, List<Long> rows) {
    public int count() {
        return rows.size();
    }

    static Optional<BucketLayout> of(StoredRows stored, ScanRequest request, List<Split> splits) {
        TableMetadata table = stored.snapshot().metadata();
        List<Integer> positions = bucketColumns(table, stored.index());
        Set<Integer> counts = bucketCounts(table, splits);
        if (positions.isEmpty()
                || !request.columns().containsAll(positions)
                || counts.size() > 1
                || splits.stream().anyMatch(split -> split.bucket() == Split.MIXED)) {
            return Optional.empty();
        }
        long[] rows = new long[counts.iterator().next()];
        splits.forEach(split -> rows[split.bucket()] += split.rows());
        return Optional.of(
                new BucketLayout(
                        family(stored.snapshot()),
                        positions.stream().map(request.columns()::indexOf).toList(),
                        positions.stream()
                                .map(stored.columns()::get)
                                .map(ColumnDefinition::type)
                                .toList(),
                        Arrays.stream(rows).boxed().toList()));
    }

    /** Where an index has the bucket columns unchanged; -1 for one that it lacks. */
    private static List<Integer> bucketColumns(TableMetadata table, IndexDefinition index) {
        List<IndexColumn> columns = index.columns();
        return table.bucketColumns().stream()
                .map(table.definition().columnNames()::get)
                .map(
                        name ->
                                IntStream.range(0, columns.size())
                                        .filter(
                                                at ->
                                                        columns.get(at).copies(name)
                                                                && columns.get(at).aggregation()
                                                                        == null)
                                        .findFirst()
                                        .orElse(-1))
                .toList();
    }

    private static String family(TableSnapshot table) {
        Ledger.Membership member = table.ledger().membership();
        return member == null
                ? table.table().directory().toString()
                : member.database() + "." + member.group().toLowerCase(Locale.ROOT);
    }

    private static Set<Integer> bucketCounts(TableMetadata table, List<Split> splits) {
        if (splits.isEmpty()) {
            return Set.of(table.definition().distribution().buckets());
        }
        Set<Integer> read = splits.stream().map(Split::partition).collect(Collectors.toSet());
        return table.partitions().stream()
                .filter(partition -> read.contains(partition.id()) || read.contains(Split.MIXED))
                .map(TableMetadata.Partition::buckets)
                .collect(Collectors.toSet());
    }
}
