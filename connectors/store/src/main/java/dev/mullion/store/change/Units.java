package dev.mullion.store.change;

import dev.mullion.store.definition.IndexDefinition;
import dev.mullion.store.scan.Reading;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Unit}s of an index that differ between two snapshots. */
final class Units implements Serializable {
    private final int index;
    private final boolean merges;
    private final boolean byPartition;
    private final boolean byBucket;
    private final Reading reading;

    /** TRUNCATE and INSERT OVERWRITE may put a new partition under the name of one that is read. */
    private final List<String> partitionNames;

    Units(TableMetadata table, Reading reading) {
        TableMetadata.Index read = table.index(reading.index());
        IndexDefinition definition = read.definition();
        List<String> hashed =
                table.bucketColumns().stream().map(table.definition().columnNames()::get).toList();
        this.reading = reading;
        index = read.id();
        merges = definition.groups();
        byPartition = !merges || definition.keyHas(table.definition().partitioning().columns());
        byBucket = !merges || (byPartition && !hashed.isEmpty() && definition.keyHas(hashed));
        partitionNames =
                table.partitions().stream()
                        .filter(partition -> reading.hasPartition(partition.id()))
                        .map(TableMetadata.Partition::name)
                        .toList();
    }

    /** Those that lose all their rows come first, since their keys may turn up in another. */
    List<Unit> between(@Nullable TableSnapshot before, TableSnapshot after) {
        Set<Integer> olds = before == null ? Set.of() : partitions(before);
        Set<Integer> news = partitions(after);
        Set<Integer> written = new HashSet<>();
        boolean all = before == null || !byPartition || before.id() + 1 < after.id();
        if (!all) {
            Stream.concat(after.added().stream(), after.removed().stream())
                    .forEach(file -> written.add(file.bucket().partition()));
        }
        IntPredicate changed =
                id -> all || written.contains(id) || olds.contains(id) != news.contains(id);
        Map<Long, Unit> units = new TreeMap<>();
        if (before != null) {
            files(before, olds, changed).forEach(file -> unitOf(file, units).before().add(file));
        }
        files(after, news, changed).forEach(file -> unitOf(file, units).after().add(file));
        return units.values().stream()
                .filter(unit -> !unit.differing().isEmpty())
                .map(unit -> merges ? unit : unit.withoutCommonFiles())
                .sorted(Comparator.comparing(unit -> !unit.after().isEmpty()))
                .toList();
    }

    private Set<Integer> partitions(TableSnapshot snapshot) {
        return snapshot.metadata().partitions().stream()
                .filter(
                        partition ->
                                reading.hasPartition(partition.id())
                                        || partitionNames.contains(partition.name()))
                .map(TableMetadata.Partition::id)
                .collect(Collectors.toSet());
    }

    private Stream<DataFile> files(
            TableSnapshot snapshot, Set<Integer> partitions, IntPredicate wanted) {
        return partitions.stream()
                .filter(wanted::test)
                .flatMap(partition -> snapshot.files(index, partition).stream())
                .sorted(DataFile.OLDEST_FIRST);
    }

    private Unit unitOf(DataFile file, Map<Long, Unit> units) {
        long partition = byPartition ? file.bucket().partition() : 0;
        int bucket = byBucket ? file.bucket().number() : 0;
        return units.computeIfAbsent(
                (partition << Integer.SIZE) + bucket,
                key -> new Unit(bucket, new ArrayList<>(), new ArrayList<>()));
    }
}
