package dev.mullion.store;

import static dev.mullion.store.Fixtures.STRICT;
import static dev.mullion.store.Fixtures.T;

import dev.mullion.columnar.bitmap.Bitmap64;
import dev.mullion.columnar.block.Block;
import dev.mullion.columnar.block.Column;
import dev.mullion.store.definition.AggregateWord;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.index.Deletion;
import dev.mullion.store.index.Indexes;
import dev.mullion.store.index.Rebuild;
import dev.mullion.store.load.ColumnFiller;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadPart;
import dev.mullion.store.load.LoadResult;
import dev.mullion.store.load.LoadWriter;
import dev.mullion.store.merge.Runs;
import dev.mullion.store.scan.Filter;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.scan.ScanRequest;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.Table;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableScan;
import dev.mullion.store.table.TableSnapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One table that compacts only when it is told to, and short ways to change and read it. */
final class Stores {
    final Warehouse warehouse;
    final Table table;

    Stores(Path directory, TableDefinition.Builder definition) {
        this(directory, TableMetadata.initial(definition.build()));
    }

    Stores(Path directory, TableMetadata metadata) {
        Map<String, String> properties = new HashMap<>(metadata.definition().properties());
        properties.put("disable_auto_compaction", "true");
        warehouse = Warehouse.open(directory.toString());
        warehouse.createTable(
                T, metadata.withDefinition(metadata.definition().withProperties(properties)));
        table = warehouse.table(T);
    }

    static ColumnDefinition column(String name, SqlType type, @Nullable AggregateWord word) {
        return ColumnDefinition.of(name, type).withAggregation(word);
    }

    @SafeVarargs
    final LoadResult insert(List<Object>... rows) {
        List<List<Object>> all = new ArrayList<>();
        for (List<Object> row : rows) {
            all.add(row);
        }
        return Fixtures.insert(warehouse, all);
    }

    Load begin() {
        return Load.into(warehouse, T, STRICT);
    }

    /** One worker's part of a load, from rows of text that arrive in blocks of {@code step}. */
    static LoadPart write(Load load, int worker, long memory, int step, List<List<Object>> rows)
            throws IOException {
        int width = load.plan().targets().size();
        try (LoadWriter writer =
                new LoadWriter(
                        load.plan(), Collections.nCopies(width, SqlType.STRING), worker, memory)) {
            for (int from = 0; from < rows.size(); from += step) {
                List<List<Object>> some = rows.subList(from, Math.min(rows.size(), from + step));
                Column[] columns = new Column[width];
                for (int index = 0; index < width; index++) {
                    ColumnFiller filler = new ColumnFiller(SqlType.STRING, ZoneOffset.UTC);
                    for (List<Object> row : some) {
                        if (row.get(index) == null) {
                            filler.addNull();
                        } else {
                            filler.addText(row.get(index).toString());
                        }
                    }
                    columns[index] = filler.build();
                }
                writer.write(new Block(some.size(), columns));
            }
            return writer.finishPart();
        }
    }

    void alter(UnaryOperator<TableMetadata> change) {
        table.commit(
                head ->
                        Optional.of(
                                new Table.Change(
                                        change.apply(head.metadata()), List.of(), List.of())));
    }

    Rebuild beginIndex(IndexDefinition index) {
        return Indexes.add(table, table.snapshot().definition(), List.of(index));
    }

    IndexDefinition rollup(String name, String... columns) {
        return IndexDefinition.rollup(
                table.snapshot().definition(), name, List.of(columns), List.of());
    }

    void addRollup(String name, String... columns) {
        try (Rebuild build = beginIndex(rollup(name, columns))) {
            build.run();
        }
    }

    /** Merges all files of each bucket. */
    void compact() throws IOException {
        for (List<DataFile> files : buckets()) {
            compact(files, true);
        }
    }

    void compact(List<DataFile> adjacent, boolean includesOldest) throws IOException {
        List<DataFile> merged = Runs.merge(table.snapshot(), adjacent, includesOldest);
        table.commit(
                head ->
                        Optional.of(
                                new Table.Change(head.metadata(), merged, adjacent).asUpkeep()));
    }

    Collection<List<DataFile>> buckets() {
        return table.snapshot().files().stream()
                .collect(
                        Collectors.groupingBy(
                                DataFile::bucket, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** Finds the rows, as text, that a DELETE on a DUPLICATE or AGGREGATE table would remove. */
    Deletion beginDelete(Predicate<String> doomed) {
        TableSnapshot read = table.snapshot();
        Map<DataFile.Bucket, Bitmap64> positions = new HashMap<>();
        for (DataFile.Bucket bucket :
                read.files(TableMetadata.BASE_ID).stream()
                        .map(DataFile::bucket)
                        .distinct()
                        .toList()) {
            List<String> rows =
                    inOrder(
                            Reading.BASE
                                    .withPartitions(Set.of(bucket.partition()))
                                    .withBuckets(Set.of(bucket.number())),
                            Filter.none());
            long[] places =
                    IntStream.range(0, rows.size())
                            .filter(at -> doomed.test(rows.get(at)))
                            .asLongStream()
                            .toArray();
            if (places.length > 0) {
                positions.put(bucket, Bitmap64.of(places));
            }
        }
        return Deletion.of(read, positions);
    }

    List<String> rows() {
        return rows(IndexDefinition.BASE_NAME);
    }

    /** The merged rows of an index, sorted as text. */
    List<String> rows(String index) {
        return inOrder(Reading.BASE.withIndex(index), Filter.none()).stream().sorted().toList();
    }

    List<String> inOrder(Reading reading, Filter filter) {
        TableSnapshot snapshot = table.snapshot();
        List<SqlType> types =
                snapshot.metadata().index(reading.index()).definition().visibleColumns().stream()
                        .map(IndexColumn::readType)
                        .toList();
        return Fixtures.rows(
                TableScan.plan(snapshot, reading, ScanRequest.all(types.size()).withFilter(filter))
                        .scan(),
                types);
    }
}
