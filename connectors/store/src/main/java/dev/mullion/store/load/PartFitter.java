package dev.mullion.store.load;

import dev.mullion.columnar.UserError;
import dev.mullion.store.definition.Bounds;
import dev.mullion.store.index.BucketTask;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.Indexing;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableMetadata.Partition;
import dev.mullion.store.table.TableSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Fits the files of one part to a table whose indexes and partitions may have changed since they
 * were written. A statement is refused if their partitions no longer hold. A stream cannot be run
 * again, so its rows are moved.
 */
final class PartFitter {
    private final LoadPart part;
    private final LoadPlan plan;

    /** The part's files, and those derived here for indexes that it did not know of. */
    private final List<DataFile> files;

    private final Set<Integer> covered;

    /** Every file that was written for the part, whether or not a commit lists it. */
    private final List<DataFile> written;

    PartFitter(LoadPart part) {
        this.part = part;
        plan = part.plan();
        files = new ArrayList<>(part.files());
        written = new ArrayList<>(files);
        covered = new HashSet<>(plan.table().indexing().ids());
    }

    /** The files to commit on top of {@code head}. New partitions go to {@code partitions}. */
    List<DataFile> on(TableSnapshot head, AutoPartitions partitions) {
        followIndexes(head);
        Map<Integer, Integer> ids = new HashMap<>();
        Map<Integer, String> lost = lostPartitions(head);
        for (Partition wanted : part.newPartitions()) {
            OptionalInt id = partitions.place(wanted);
            if (id.isPresent()) {
                ids.put(wanted.id(), id.getAsInt());
            } else {
                lost.put(
                        wanted.id(),
                        "Table '%s' got another partition in the place of '%s' during the load, so nothing was loaded. Run it again."
                                .formatted(plan.name(), wanted.name()));
            }
        }
        if (!lost.isEmpty() && !plan.options().stream()) {
            throw new UserError(lost.values().iterator().next());
        }
        List<DataFile> placed = new ArrayList<>();
        List<DataFile> strays = new ArrayList<>();
        for (DataFile file : files) {
            int partition = file.bucket().partition();
            if (lost.containsKey(partition)) {
                strays.add(file);
            } else {
                placed.add(file.inPartition(ids.getOrDefault(partition, partition)));
            }
        }
        if (!strays.isEmpty()) {
            placed.addAll(move(base(strays), partitions));
        }
        return placed;
    }

    Stream<DataFile> written() {
        return written.stream();
    }

    private List<DataFile> move(List<DataFile> strays, AutoPartitions partitions) {
        PartWriter.Written moved =
                Rerouting.write(plan.forStoredRows(partitions.metadata()), strays);
        written.addAll(moved.files());
        Map<Integer, Integer> ids = new HashMap<>();
        moved.newPartitions()
                .forEach(wanted -> ids.put(wanted.id(), partitions.place(wanted).orElseThrow()));
        return moved.files().stream()
                .map(
                        file -> {
                            int partition = file.bucket().partition();
                            return file.inPartition(ids.getOrDefault(partition, partition));
                        })
                .toList();
    }

    /** Drops the files of indexes that are gone, and derives those of indexes that are new. */
    private void followIndexes(TableSnapshot head) {
        Indexing indexing = head.metadata().indexing();
        List<TableMetadata.Index> missing =
                indexing.all().stream().filter(index -> covered.add(index.id())).toList();
        Set<Integer> live = indexing.ids();
        files.removeIf(file -> !live.contains(file.bucket().index()));
        if (!missing.isEmpty()) {
            for (var task : BucketTask.deriving(head, base(files), missing)) {
                List<DataFile> derived = task.run(1);
                files.addAll(derived);
                written.addAll(derived);
            }
        }
    }

    /**
     * Of the table's partitions that the part has rows for, those that cannot take them, and why.
     */
    private Map<Integer, String> lostPartitions(TableSnapshot head) {
        Set<Integer> loaded =
                files.stream().map(file -> file.bucket().partition()).collect(Collectors.toSet());
        Set<Integer> live = head.metadata().livePartitionIds();
        Map<Integer, String> lost = new HashMap<>();
        for (Partition partition : plan.table().partitions()) {
            if (!loaded.contains(partition.id())) {
                continue;
            }
            if (!live.contains(partition.id())) {
                if (!goesToRecycleBin(partition, head)) {
                    lost.put(
                            partition.id(),
                            "Partition '%s' of table '%s' was dropped during the load, so nothing was loaded."
                                    .formatted(partition.name(), plan.name()));
                }
            } else if (partition.bounds().equals(Bounds.REST)
                    && !plan.table().livePartitionIds().containsAll(live)) {
                lost.put(
                        partition.id(),
                        "Table '%s' got a partition during the load, which may be the one for rows that went to '%s'. Nothing was loaded. Run it again."
                                .formatted(plan.name(), partition.name()));
            }
        }
        return lost;
    }

    /** A stream's rows count as loaded before the drop, unless another partition may want them. */
    private boolean goesToRecycleBin(Partition dropped, TableSnapshot head) {
        return plan.options().stream()
                && head.storedPartitionIds().contains(dropped.id())
                && !plan.table().definition().partitioning().auto()
                && dropped.bounds().ranged()
                && head.metadata().partitions().stream()
                        .noneMatch(other -> other.bounds().overlaps(dropped.bounds()));
    }

    private static List<DataFile> base(List<DataFile> all) {
        return all.stream().filter(file -> file.bucket().index() == TableMetadata.BASE_ID).toList();
    }
}
