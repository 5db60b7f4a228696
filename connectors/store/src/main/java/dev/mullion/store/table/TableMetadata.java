package dev.mullion.store.table;

import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.io.Json;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a table is, apart from its files. Each commit carries all of it.
 *
 * @param columnIds the physical column behind each column of the definition
 * @param indexes the live indexes, the base first
 * @param loads the most recent loads, the newest first
 */
public record TableMetadata(
        int formatVersion,
        TableDefinition definition,
        List<Integer> columnIds,
        List<Index> indexes,
        List<Partition> partitions,
        List<LoadRecord> loads)
        implements Serializable {

    static final int LOADS_KEPT = 32;

    /** A copy of the table's rows, in an order of its own. */
    public record Index(int id) implements Serializable {}

    /** A set of rows that is dropped as one. An unpartitioned table has exactly one. */
    public record Partition(int id, int buckets) implements Serializable {}

    /**
     * What a load has committed so far.
     *
     * @param checkpoint the last of its checkpoints that was committed
     * @param snapshot the snapshot of that commit
     */
    public record LoadRecord(String id, long checkpoint, long snapshot, long rows, long skipped)
            implements Serializable {}

    static TableMetadata initial(TableDefinition definition) {
        return new TableMetadata(
                Json.FORMAT_VERSION,
                definition,
                IntStream.range(0, definition.columns().size())
                        .mapToObj(position -> PaimonLayout.FIRST_COLUMN_ID + position)
                        .toList(),
                List.of(new Index(0)),
                List.of(new Partition(0, definition.distribution().buckets())),
                List.of());
    }

    public TableMetadata withLoad(LoadRecord load) {
        Stream<LoadRecord> others = loads.stream().filter(old -> !old.id().equals(load.id()));
        return new TableMetadata(
                formatVersion,
                definition,
                columnIds,
                indexes,
                partitions,
                Stream.concat(Stream.of(load), others).limit(LOADS_KEPT).toList());
    }
}
