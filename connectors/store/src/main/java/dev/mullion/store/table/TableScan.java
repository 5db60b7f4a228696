package dev.mullion.store.table;

import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.parquet.ParquetField;
import dev.mullion.store.parquet.ParquetScan;
import dev.mullion.store.parquet.ParquetWriter;
import dev.mullion.store.scan.ColumnStatistics;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The files of a snapshot that a request must read, and how many buckets they were taken from. */
public record TableScan(Scan scan, int partitions, int bucketsRead, int buckets) {
    /** With more keys than this in a filter, nearly every bucket holds one. */
    private static final int MAX_KEYS = 4096;

    public static TableScan plan(TableSnapshot snapshot, ScanRequest request) {
        TableMetadata table = snapshot.metadata();
        Map<Integer, BitSet> wanted = new HashMap<>();
        for (TableMetadata.Partition partition : table.partitions()) {
            wanted.put(partition.id(), buckets(table, request.filter(), partition.buckets()));
        }
        List<ParquetField> fields = PaimonLayout.fields(table, table.base());
        int index = table.indexes().get(0).id();
        List<ParquetScan.File> files = new ArrayList<>();
        for (DataFile file : snapshot.files()) {
            BitSet buckets = wanted.get(file.bucket().partition());
            if (file.bucket().index() == index
                    && buckets != null
                    && buckets.get(file.bucket().number())
                    && mayMatch(file, fields, request.filter())) {
                files.add(
                        new ParquetScan.File(
                                file.path(), file.bytes(), file.rows(), ParquetWriter.GROUP_ROWS));
            }
        }
        return new TableScan(
                new ParquetScan(snapshot.table().directory(), files, fields, request),
                wanted.size(),
                wanted.values().stream().mapToInt(BitSet::cardinality).sum(),
                table.partitions().stream().mapToInt(TableMetadata.Partition::buckets).sum());
    }

    private static boolean mayMatch(DataFile file, List<ParquetField> fields, Filter filter) {
        return filter.mayMatch(
                at ->
                        file.statistics()
                                .getOrDefault(fields.get(at).name(), ColumnStatistics.UNKNOWN));
    }

    private static BitSet buckets(TableMetadata table, Filter filter, int count) {
        BitSet buckets = new BitSet(count);
        Optional<List<List<@Nullable Object>>> keys = keys(table.definition(), filter);
        if (keys.isEmpty()) {
            buckets.set(0, count);
        } else {
            BucketHash hash = BucketHash.of(table);
            keys.get().forEach(key -> buckets.set(hash.bucket(key.toArray(), count)));
        }
        return buckets;
    }

    /** Every distribution key that the filter allows, if it allows only a few. */
    private static Optional<List<List<@Nullable Object>>> keys(
            TableDefinition table, Filter filter) {
        List<List<@Nullable Object>> keys = List.of(List.of());
        for (String name : table.distribution().columns()) {
            Optional<List<@Nullable Object>> values = filter.possibleValues(table.position(name));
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
        return table.distribution().hashed() ? Optional.of(keys) : Optional.empty();
    }
}
