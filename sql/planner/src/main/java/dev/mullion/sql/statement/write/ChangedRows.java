package dev.mullion.sql.statement.write;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.bitmap.BitmapBuilder;
import dev.mullion.connector.ScanDescription;
import dev.mullion.connector.source.NumberedScan;
import dev.mullion.connector.source.Scannable;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.Distribution;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.scan.Split;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableScan;
import dev.mullion.store.table.TableSnapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.util.Preconditions;

/**
 * The table of a DELETE or UPDATE, as its query reads it: with the hidden columns of a UNIQUE
 * table, and else with a number that tells each row's bucket and its position there.
 */
record ChangedRows(String name, TableSnapshot snapshot, Reading reading) implements Scannable {
    private static final ColumnDefinition NUMBER =
            ColumnDefinition.of("#row", SqlType.BIGINT).notNull();
    private static final int POSITION_BITS = 36;

    TableDefinition definition() {
        return snapshot.definition();
    }

    boolean unique() {
        return definition().model() == TableModel.UNIQUE;
    }

    /** A column that is never NULL. */
    String mark() {
        return unique() ? TableDefinition.DELETE_SIGN : NUMBER.name();
    }

    @Override
    public List<ColumnDefinition> columns() {
        List<ColumnDefinition> stored =
                snapshot.metadata().base().definition().readColumns(definition());
        return unique() ? stored : Stream.concat(stored.stream(), Stream.of(NUMBER)).toList();
    }

    @Override
    public Planned plan(ScanRequest request) {
        int number = definition().columns().size();
        int place = unique() ? -1 : request.columns().indexOf(number);
        ScanRequest stored =
                unique()
                        ? request
                        : request.withColumns(
                                        request.columns().stream()
                                                .filter(at -> at != number)
                                                .toList())
                                .withFilter(
                                        request.filter().renumber(at -> at == number ? -1 : at));
        TableScan pruned = TableScan.plan(snapshot, reading, stored);
        return new Planned(
                place < 0 ? pruned.scan() : numbered(pruned.scan(), stored.columns(), place),
                ScanDescription.Stored.of(name, name, pruned, List.of()));
    }

    /** The positions in each bucket of the rows with these numbers. */
    Map<DataFile.Bucket, Bitmap64> positions(List<Bitmap64> numbers) {
        Map<Long, BitmapBuilder> byBucket = new TreeMap<>();
        for (Bitmap64 part : numbers) {
            long ordinal = part.first() >>> POSITION_BITS;
            BitmapBuilder positions = byBucket.computeIfAbsent(ordinal, key -> new BitmapBuilder());
            part.iterator()
                    .forEachRemaining(
                            (long row) -> positions.add(row - (ordinal << POSITION_BITS)));
        }
        Map<DataFile.Bucket, Bitmap64> positions = new LinkedHashMap<>();
        byBucket.forEach((ordinal, rows) -> positions.put(bucket(ordinal), rows.build()));
        return positions;
    }

    /** The filter picks the buckets, but within one it may skip nothing: positions would shift. */
    private Scan numbered(Scan pruned, List<Integer> columns, int place) {
        Map<List<Integer>, List<Split>> wanted = new LinkedHashMap<>();
        pruned.splits(1).forEach(split -> wanted.put(address(split), new ArrayList<>()));
        Set<Integer> partitions =
                wanted.keySet().stream().map(address -> address.get(0)).collect(Collectors.toSet());
        Set<Integer> numbers =
                wanted.keySet().stream().map(address -> address.get(1)).collect(Collectors.toSet());
        ScanRequest whole = ScanRequest.all(0).withColumns(columns);
        for (Split split :
                TableScan.plan(
                                snapshot,
                                reading.withPartitions(partitions).withBuckets(numbers),
                                whole)
                        .scan()
                        .splits(1)) {
            Optional.ofNullable(wanted.get(address(split))).ifPresent(parts -> parts.add(split));
        }
        List<Integer> ids =
                snapshot.metadata().partitions().stream().map(TableMetadata.Partition::id).toList();
        List<NumberedScan.Bucket> buckets = new ArrayList<>();
        wanted.forEach(
                (address, parts) -> {
                    long ordinal =
                            (long) ids.indexOf(address.get(0)) * Distribution.MAX_BUCKETS
                                    + address.get(1);
                    buckets.add(new NumberedScan.Bucket(parts, ordinal << POSITION_BITS, place));
                });
        return new NumberedScan(snapshot.claim(), buckets);
    }

    private DataFile.Bucket bucket(long ordinal) {
        TableMetadata table = snapshot.metadata();
        TableMetadata.Partition partition =
                table.partitions().get((int) (ordinal / Distribution.MAX_BUCKETS));
        return new DataFile.Bucket(
                table.base().id(),
                partition.id(),
                (int) (ordinal % Distribution.MAX_BUCKETS),
                partition.buckets());
    }

    private static List<Integer> address(Split split) {
        Preconditions.checkState(
                split.partition() != Split.MIXED && split.bucket() != Split.MIXED,
                "A split of the base spans buckets");
        return List.of(split.partition(), split.bucket());
    }
}
