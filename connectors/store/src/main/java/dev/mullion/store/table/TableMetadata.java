package dev.mullion.store.table;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.Bounds;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.io.Json;
import dev.mullion.store.routine.Progress;
import java.io.Serializable;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a table is, apart from its files. Each commit carries all of it.
 *
 * @param partitions those of a RANGE table are in the order of their ranges
 * @param nextPartitionId none is used twice
 * @param loads the most recent loads that were no streams, the newest first
 * @param alterations the most recent changes of columns, the newest first
 */
public record TableMetadata(
        int formatVersion,
        TableDefinition definition,
        Indexing indexing,
        List<Partition> partitions,
        int nextPartitionId,
        List<LoadRecord> loads,
        Intake intake,
        List<Alteration> alterations)
        implements Serializable {
    private static final int ALTERATIONS_KEPT = 10;
    static final int LOADS_KEPT = 32;
    public static final int BASE_ID = 0;

    /**
     * A stored index.
     *
     * @param columnIds the physical column behind each column of the definition
     * @param createdMillis when its build began
     */
    public record Index(
            int id,
            IndexDefinition definition,
            List<Integer> columnIds,
            long createdMillis,
            long finishedMillis)
            implements Serializable {}

    /** A set of rows that is dropped as one. An unpartitioned table has one, with no name. */
    public record Partition(int id, String name, int buckets, Bounds bounds)
            implements Serializable {}

    /**
     * What a load has committed so far.
     *
     * @param checkpoint the last of its checkpoints that was committed
     * @param snapshot the snapshot of that commit
     * @param derived whether its rows were derived from the table's own, as by UPDATE or DELETE
     */
    public record LoadRecord(
            String id, long checkpoint, long snapshot, long rows, long skipped, boolean derived)
            implements Serializable {}

    /** A change of columns, as SHOW ALTER TABLE lists it. */
    public record Alteration(long millis, String text) implements Serializable {}

    /** A table with only its base index and, if it is partitioned, no partitions yet. */
    public static TableMetadata initial(TableDefinition definition) {
        TableMetadata table =
                new TableMetadata(
                        Json.FORMAT_VERSION,
                        definition,
                        Indexing.initial(definition),
                        List.of(),
                        0,
                        List.of(),
                        Intake.NONE,
                        List.of());
        return definition.partitioning().partitioned()
                ? table
                : table.withPartitions(
                        List.of(
                                new Partition(
                                        0, "", definition.distribution().buckets(), Bounds.REST)));
    }

    /** The indexes that queries may read, the base first. */
    public List<Index> indexes() {
        return indexing.ready();
    }

    public Index base() {
        return indexes().get(0);
    }

    /** The readable index with this name, in any case. */
    public Optional<Index> findIndex(String name) {
        return indexes().stream()
                .filter(index -> index.definition().name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** Like {@link #findIndex}, for a name that must exist. */
    public Index index(String name) {
        return findIndex(name)
                .orElseThrow(
                        () ->
                                new UserError(
                                        "The rollup or materialized view '%s' does not exist. DESC ... ALL lists the table's."
                                                .formatted(name)));
    }

    /** The positions of the base columns whose hash gives a row's bucket; none if any will do. */
    public List<Integer> bucketColumns() {
        return indexing.bucketKey().stream().map(base().columnIds()::indexOf).toList();
    }

    /** The partition with this name, in any case. */
    public Optional<Partition> findPartition(String name) {
        return partitions.stream()
                .filter(partition -> partition.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** The ids of the partitions, in their order. */
    public Set<Integer> livePartitionIds() {
        return partitions.stream()
                .map(Partition::id)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The ids of partitions that must exist. An unpartitioned table's goes by the table's name. */
    public Set<Integer> partitionIds(String table, List<String> names) {
        Set<Integer> ids = new TreeSet<>();
        for (String name : names) {
            boolean whole =
                    !definition.partitioning().partitioned() && name.equalsIgnoreCase(table);
            ids.add(
                    findPartition(whole ? "" : name)
                            .orElseThrow(
                                    () ->
                                            new UserError(
                                                    "Unknown partition '%s' in table '%s'. SHOW PARTITIONS lists them."
                                                            .formatted(name, table)))
                            .id());
        }
        return ids;
    }

    /** Changes what leaves the columns as they are, such as properties or the comment. */
    public TableMetadata withDefinition(TableDefinition table) {
        return with(table, indexing);
    }

    public TableMetadata with(TableDefinition table, Indexing indexes) {
        return edited(
                draft -> {
                    draft.definition = table;
                    draft.indexing = indexes;
                });
    }

    /** Adds an index to a table that has no rows. */
    public TableMetadata withIndex(IndexDefinition index, long millis) {
        checkFree(index.name());
        return with(definition, indexing.begin(index, millis).finish(indexing.nextId(), millis));
    }

    /** Fails if a readable index has this name. */
    public void checkFree(String index) {
        if (findIndex(index).isPresent()) {
            throw taken(index);
        }
    }

    public static UserError taken(String index) {
        return new UserError(
                "A rollup or materialized view named '%s' already exists. Drop it, or choose another name."
                        .formatted(index));
    }

    public static void checkPartitionCount(int count) {
        if (count > Bounds.MAX_PARTITIONS) {
            throw new UserError(
                    "A table may have up to %d partitions, and this one would have more. Use wider ones."
                            .formatted(Bounds.MAX_PARTITIONS));
        }
    }

    /** Replaces the partitions. New ones take their ids from {@link #nextPartitionId} on. */
    public TableMetadata withPartitions(List<Partition> all) {
        checkPartitionCount(all.size());
        int next =
                all.stream()
                        .mapToInt(partition -> partition.id() + 1)
                        .reduce(nextPartitionId, Math::max);
        List<Partition> ordered =
                all.stream()
                        .sorted(
                                Comparator.comparing(
                                        partition -> partition.bounds().lower(), Bounds::compare))
                        .toList();
        return edited(
                draft -> {
                    draft.partitions = ordered;
                    draft.nextPartitionId = next;
                });
    }

    public TableMetadata withLoad(LoadRecord load) {
        Stream<LoadRecord> others = loads.stream().filter(old -> !old.id().equals(load.id()));
        return edited(draft -> draft.loads = newestFirst(load, others, LOADS_KEPT));
    }

    public TableMetadata withIntake(Intake next) {
        return edited(draft -> draft.intake = next);
    }

    /** How far each Routine Load has read. */
    public Map<String, Progress> progress() {
        return intake.progress();
    }

    public TableMetadata withProgress(Map<String, Progress> progress) {
        return withIntake(intake.withProgress(progress));
    }

    public TableMetadata withAlteration(Alteration alteration) {
        List<Alteration> kept = newestFirst(alteration, alterations.stream(), ALTERATIONS_KEPT);
        return edited(draft -> draft.alterations = kept);
    }

    private static <T> List<T> newestFirst(T newest, Stream<T> older, int most) {
        return Stream.concat(Stream.of(newest), older).limit(most).toList();
    }

    private TableMetadata edited(Consumer<Draft> edit) {
        Draft draft = new Draft();
        edit.accept(draft);
        return new TableMetadata(
                formatVersion,
                draft.definition,
                draft.indexing,
                draft.partitions,
                draft.nextPartitionId,
                draft.loads,
                draft.intake,
                draft.alterations);
    }

    private final class Draft {
        TableDefinition definition = definition();
        Indexing indexing = indexing();
        List<Partition> partitions = partitions();
        int nextPartitionId = nextPartitionId();
        List<LoadRecord> loads = loads();
        Intake intake = intake();
        List<Alteration> alterations = alterations();
    }
}
