package dev.mullion.store.table;

import dev.mullion.columnar.block.ColumnType;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableModel;
import dev.mullion.store.merge.IndexScan;
import dev.mullion.store.merge.RunLayout;
import dev.mullion.store.scan.ColumnStatistics;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.scan.Scan;
import dev.mullion.store.scan.ScanRequest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The files of a snapshot that a request must read. The request counts the columns of the index, as
 * {@link IndexDefinition#readColumns} lists them.
 */
public final class TableScan {
    private final TableMetadata table;
    private final RunLayout layout;
    private final List<Integer> requested;
    private final List<TableMetadata.Partition> partitionsRead = new ArrayList<>();
    private final List<DataFile> files = new ArrayList<>();
    private final Scan scan;
    private int bucketsRead;

    private TableScan(TableSnapshot snapshot, Reading reading, ScanRequest request) {
        table = snapshot.metadata();
        TableMetadata.Index index = table.index(reading.index());
        layout = RunLayout.of(table, index);
        requested = request.columns();
        Pruning pruning = new Pruning(table, index.definition(), request.filter());
        Filter beforeMerge =
                request.filter()
                        .renumber(
                                at ->
                                        at < layout.keyLength() || !layout.groups()
                                                ? at
                                                : RunLayout.NONE);
        for (TableMetadata.Partition partition : table.partitions()) {
            if (reading.hasPartition(partition.id()) && pruning.mayMatch(partition.bounds())) {
                BitSet buckets = pruning.buckets(partition.buckets());
                partitionsRead.add(partition);
                bucketsRead += (int) buckets.stream().filter(reading::hasBucket).count();
                for (DataFile file : snapshot.files(index.id(), partition.id())) {
                    int number = file.bucket().number();
                    if (buckets.get(number)
                            && reading.hasBucket(number)
                            && IndexScan.mayMatch(layout, file, beforeMerge)) {
                        files.add(file);
                    }
                }
            }
        }
        boolean merging = layout.groups() && (reading.merged() || replaces());
        scan =
                new IndexScan(
                        snapshot.claim(),
                        layout,
                        merging ? units(index.definition()) : List.of(files),
                        merging,
                        request);
    }

    public static TableScan plan(TableSnapshot snapshot, Reading reading, ScanRequest request) {
        return new TableScan(snapshot, reading, request);
    }

    /** Plans a read of the table as a query sees it. */
    public static TableScan plan(TableSnapshot snapshot, ScanRequest request) {
        return plan(snapshot, Reading.BASE, request);
    }

    public Scan scan() {
        return scan;
    }

    public int partitionsRead() {
        return partitionsRead.size();
    }

    public int partitions() {
        return table.partitions().size();
    }

    public int bucketsRead() {
        return bucketsRead;
    }

    /** The buckets of the partitions that are read. */
    public int buckets() {
        return partitionsRead.stream().mapToInt(TableMetadata.Partition::buckets).sum();
    }

    /** The different bucket counts of the partitions that are read. */
    public Set<Integer> bucketCounts() {
        return partitionsRead.stream()
                .map(TableMetadata.Partition::buckets)
                .collect(Collectors.toSet());
    }

    /** The rows of the files that are read, before any merging. */
    public long rows() {
        return scan.rows();
    }

    /** The size of the files that the filter's keys leave, with all their columns. */
    public long bytes() {
        return files.stream().mapToLong(DataFile::bytes).sum();
    }

    /**
     * What holds for a column of the index in those files. A sum or a count has no known bounds.
     */
    public ColumnStatistics statistics(int position) {
        RunLayout.Part part = layout.columns().get(position);
        ColumnStatistics all = RunLayout.statistics(files, part.field());
        AggregateWord word = part.column().aggregation();
        return word == AggregateWord.SUM || word == AggregateWord.COUNT
                ? new ColumnStatistics(all.rows(), all.nulls(), null, null)
                : all;
    }

    /** Whether every partial sum in the requested columns fits the type that it is read as. */
    public boolean sumsFit() {
        List<Integer> bounded =
                requested.stream()
                        .filter(
                                at ->
                                        layout.columns().get(at).type().kind()
                                                != ColumnType.Kind.DECIMAL)
                        .toList();
        return !layout.select(bounded, false).hasCarries(files);
    }

    /** Whether a partial row could be one that a later row replaces. */
    private boolean replaces() {
        return table.definition().model() == TableModel.UNIQUE
                || requested.stream()
                        .map(at -> layout.columns().get(at).column().aggregation())
                        .anyMatch(word -> word != null && word.replaces());
    }

    /** The files that may share a key. An index without the placing columns has keys everywhere. */
    private List<List<DataFile>> units(IndexDefinition index) {
        TableDefinition definition = table.definition();
        List<String> hashed =
                table.bucketColumns().stream().map(definition.columnNames()::get).toList();
        boolean byPartition = index.keyHas(definition.partitioning().columns());
        boolean byBucket =
                !hashed.isEmpty()
                        && index.keyHas(hashed)
                        && (byPartition || bucketCounts().size() == 1);
        Map<List<Integer>, List<DataFile>> units = new LinkedHashMap<>();
        for (DataFile file : files) {
            List<Integer> unit =
                    List.of(
                            byPartition ? file.bucket().partition() : 0,
                            byBucket ? file.bucket().number() : 0);
            units.computeIfAbsent(unit, key -> new ArrayList<>()).add(file);
        }
        return List.copyOf(units.values());
    }
}
