package dev.mullion.store.table;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.jspecify.annotations.Nullable;

/** One manifest file, which is read when a partition in its range is first asked for. */
final class Manifest {
    private static final int PARTITION_FIELD = 1;

    private final ManifestFileMeta meta;
    private final Supplier<List<ManifestEntry>> reader;
    private @Nullable Map<Integer, List<ManifestEntry>> byPartition;

    Manifest(ManifestFileMeta meta, Supplier<List<ManifestEntry>> reader) {
        this.meta = meta;
        this.reader = reader;
    }

    static int partition(ManifestEntry entry) {
        return entry.partition().getInt(PARTITION_FIELD);
    }

    /** The entries that add a file which no other entry removes. */
    static List<ManifestEntry> live(List<ManifestEntry> entries) {
        Set<String> removed =
                entries.stream()
                        .filter(entry -> entry.kind() == FileKind.DELETE)
                        .map(ManifestEntry::fileName)
                        .collect(Collectors.toSet());
        return entries.stream().filter(entry -> !removed.contains(entry.fileName())).toList();
    }

    ManifestFileMeta meta() {
        return meta;
    }

    List<ManifestEntry> entries() {
        return byPartition().values().stream().flatMap(List::stream).toList();
    }

    List<ManifestEntry> entries(int partition) {
        boolean inRange =
                meta.partitionStats().minValues().getInt(PARTITION_FIELD) <= partition
                        && partition <= meta.partitionStats().maxValues().getInt(PARTITION_FIELD);
        return inRange ? byPartition().getOrDefault(partition, List.of()) : List.of();
    }

    private synchronized Map<Integer, List<ManifestEntry>> byPartition() {
        if (byPartition == null) {
            byPartition = reader.get().stream().collect(Collectors.groupingBy(Manifest::partition));
        }
        return byPartition;
    }
}
