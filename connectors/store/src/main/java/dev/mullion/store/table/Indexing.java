package dev.mullion.store.table;

import dev.mullion.store.definition.IndexColumn;
import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.table.TableMetadata.Index;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's indexes, and the physical columns that store them.
 *
 * @param ready the indexes that queries may read, the base first
 * @param building those that loads already fill, but whose back-fill is not yet published
 * @param columns every physical column that the table has ever had, in order of id
 * @param bucketKey the ids of the base columns whose hash gives a row's bucket
 * @param droppedKeys the ids of key columns that were dropped. A file that has one is no longer
 *     sorted, and its keys may repeat.
 * @param nextId the id of the next index. None is used twice.
 */
public record Indexing(
        List<Index> ready,
        List<Index> building,
        List<PhysicalColumn> columns,
        List<Integer> bucketKey,
        List<Integer> droppedKeys,
        int nextId)
        implements Serializable {

    /** A merging table that has no hash distribution is hashed on its key, so equal keys meet. */
    static Indexing initial(TableDefinition table) {
        Indexing base =
                new Indexing(List.of(), List.of(), List.of(), List.of(), List.of(), 0)
                        .begin(IndexDefinition.base(table), 0)
                        .finish(0, 0);
        List<String> hashed =
                table.distribution().hashed() || !table.model().merges()
                        ? table.distribution().columns()
                        : table.key();
        List<Integer> ids = base.ready.get(0).columnIds();
        return new Indexing(
                base.ready,
                base.building,
                base.columns,
                hashed.stream().map(table::position).map(ids::get).toList(),
                List.of(),
                base.nextId);
    }

    /** Every index that a load must fill, the base first. */
    public List<Index> all() {
        return Stream.concat(ready.stream(), building.stream()).toList();
    }

    /** The ids of {@link #all}. */
    public Set<Integer> ids() {
        return all().stream().map(Index::id).collect(Collectors.toSet());
    }

    public PhysicalColumn column(int id) {
        return columns.get(id - PhysicalColumn.FIRST_ID);
    }

    /** Adds a building index, whose id is {@link #nextId}. */
    public Indexing begin(IndexDefinition definition, long millis) {
        List<PhysicalColumn> grown = new ArrayList<>(columns);
        List<Integer> ids = new ArrayList<>();
        definition.columns().forEach(column -> ids.add(allocate(grown, column, null)));
        Index index = new Index(nextId, definition, ids, millis, 0);
        return new Indexing(
                ready, plus(building, index), grown, bucketKey, droppedKeys, nextId + 1);
    }

    /** Lets queries read a building index. */
    public Indexing finish(int id, long millis) {
        Index index = get(id);
        Index finished =
                new Index(id, index.definition(), index.columnIds(), index.createdMillis(), millis);
        return new Indexing(
                plus(ready, finished),
                without(id).building,
                columns,
                bucketKey,
                droppedKeys,
                nextId);
    }

    public Indexing without(int id) {
        return new Indexing(
                ready.stream().filter(index -> index.id() != id).toList(),
                building.stream().filter(index -> index.id() != id).toList(),
                columns,
                bucketKey,
                droppedKeys,
                nextId);
    }

    /** Gives an index a definition whose columns are stored as before, one by one. */
    public Indexing redefine(int id, IndexDefinition definition) {
        return replace(id, definition, get(id).columnIds(), columns);
    }

    /** Gives an index a definition that has one more column, which old files read as a constant. */
    public Indexing insertColumn(
            int id, IndexDefinition definition, int position, @Nullable String absent) {
        List<PhysicalColumn> grown = new ArrayList<>(columns);
        List<Integer> ids = new ArrayList<>(get(id).columnIds());
        ids.add(position, allocate(grown, definition.columns().get(position), absent));
        return replace(id, definition, ids, grown);
    }

    /** Gives an index a definition that lacks one of its columns. */
    public Indexing removeColumn(int id, IndexDefinition definition, int position) {
        List<Integer> ids = new ArrayList<>(get(id).columnIds());
        int removed = ids.remove(position);
        Indexing next = replace(id, definition, ids, columns);
        return position < get(id).definition().keyLength()
                ? new Indexing(
                        next.ready,
                        next.building,
                        columns,
                        bucketKey,
                        plus(droppedKeys, removed),
                        nextId)
                : next;
    }

    public Optional<Index> find(int id) {
        return all().stream().filter(index -> index.id() == id).findFirst();
    }

    private Index get(int id) {
        return find(id).orElseThrow();
    }

    private Indexing replace(
            int id, IndexDefinition definition, List<Integer> ids, List<PhysicalColumn> physical) {
        UnaryOperator<Index> change =
                old ->
                        old.id() == id
                                ? new Index(
                                        id,
                                        definition,
                                        ids,
                                        old.createdMillis(),
                                        old.finishedMillis())
                                : old;
        return new Indexing(
                ready.stream().map(change).toList(),
                building.stream().map(change).toList(),
                physical,
                bucketKey,
                droppedKeys,
                nextId);
    }

    private static int allocate(
            List<PhysicalColumn> columns, IndexColumn column, @Nullable String absent) {
        int id = PhysicalColumn.FIRST_ID + columns.size();
        columns.addAll(PhysicalColumn.of(column, id, absent));
        return id;
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
