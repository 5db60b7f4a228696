package dev.mullion.store.table;

import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.paimon.FileStore;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.manifest.ManifestFile;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.manifest.ManifestList;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.CatalogEnvironment;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.utils.Pair;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the Paimon manifests that list a snapshot's files. Paimon's own commit is not
 * used because it moves on to whichever snapshot is newest, and ours must follow the one it read.
 * Entries are sorted by partition and cut into short manifests, so that a query of one partition
 * reads few of them.
 */
final class Manifests {
    private static final int MAX_ENTRIES = 1000;
    private static final int MAX_UNSETTLED = 8;

    private final Location directory;
    private final ManifestFiles files;
    private final TableSchema schema;
    private final ManifestList lists;
    private final ManifestFile manifests;
    private final ManifestEntries entries;

    /** Those of the snapshot that was listed last. The next one has nearly the same. */
    private volatile List<Manifest> recent = List.of();

    /**
     * The manifests of a snapshot that is not yet published.
     *
     * @param written the names of the files that were written for it
     */
    record Draft(
            Pair<String, Long> baseList,
            Pair<String, Long> deltaList,
            List<Manifest> listed,
            List<String> written) {}

    Manifests(Location table, TableSchema schema) {
        directory = table.resolve("manifest");
        files = new ManifestFiles(directory);
        this.schema = schema;
        FileStore<?> store =
                FileStoreTableFactory.createWithoutFallbackBranch(
                                files,
                                table.path(),
                                schema,
                                new Options(),
                                CatalogEnvironment.empty())
                        .store();
        lists = store.manifestListFactory().create();
        manifests = store.manifestFileFactory().create();
        entries = new ManifestEntries(schema);
    }

    TableSchema schema() {
        return schema;
    }

    ManifestEntries entries() {
        return entries;
    }

    List<Manifest> listed(Snapshot snapshot) {
        Map<String, Manifest> known = new HashMap<>();
        recent.forEach(manifest -> known.put(manifest.meta().fileName(), manifest));
        List<Manifest> listed =
                metas(snapshot)
                        .map(meta -> known.getOrDefault(meta.fileName(), open(meta)))
                        .toList();
        recent = listed;
        return listed;
    }

    /** The names of a snapshot's manifests and manifest lists. */
    Stream<String> names(Snapshot snapshot) {
        return Stream.concat(
                Stream.of(snapshot.baseManifestList(), snapshot.deltaManifestList()),
                metas(snapshot).map(ManifestFileMeta::fileName));
    }

    /** The files that a snapshot's commit added, or removed. */
    List<DataFile> delta(Snapshot snapshot, FileKind kind) {
        return deltaList(snapshot)
                .filter(
                        meta ->
                                (kind == FileKind.ADD
                                                ? meta.numAddedFiles()
                                                : meta.numDeletedFiles())
                                        > 0)
                .flatMap(meta -> open(meta).entries().stream())
                .filter(entry -> entry.kind() == kind)
                .map(entries::file)
                .toList();
    }

    Draft prepare(List<Manifest> parent, List<ManifestEntry> changes) throws IOException {
        List<Manifest> base = merged(parent);
        List<Manifest> delta = write(changes);
        List<Manifest> listed = Stream.concat(base.stream(), delta.stream()).toList();
        Pair<String, Long> baseList = writeList(base);
        Pair<String, Long> deltaList = writeList(delta);
        List<String> written = new ArrayList<>(List.of(baseList.getLeft(), deltaList.getLeft()));
        listed.stream()
                .filter(manifest -> !parent.contains(manifest))
                .forEach(manifest -> written.add(manifest.meta().fileName()));
        recent = listed;
        return new Draft(baseList, deltaList, listed, written);
    }

    void delete(Collection<String> names) {
        directory.deleteQuietly(names);
    }

    /** Rewrites the short manifests once they are many, and the long ones that they outdate. */
    private List<Manifest> merged(List<Manifest> listed) throws IOException {
        List<Manifest> unsettled = listed.stream().filter(manifest -> !settled(manifest)).toList();
        if (unsettled.size() <= MAX_UNSETTLED) {
            return listed;
        }
        Set<Integer> partitions = new HashSet<>();
        Set<String> removed = new HashSet<>();
        for (Manifest manifest : unsettled) {
            for (ManifestEntry entry : manifest.entries()) {
                if (entry.kind() == FileKind.DELETE) {
                    partitions.add(Manifest.partition(entry));
                    removed.add(entry.fileName());
                }
            }
        }
        List<Manifest> merged = new ArrayList<>();
        List<ManifestEntry> rewritten = new ArrayList<>();
        for (Manifest manifest : listed) {
            if (settled(manifest)
                    && partitions.stream()
                            .flatMap(partition -> manifest.entries(partition).stream())
                            .noneMatch(entry -> removed.contains(entry.fileName()))) {
                merged.add(manifest);
            } else {
                rewritten.addAll(manifest.entries());
            }
        }
        merged.addAll(write(Manifest.live(rewritten)));
        return merged;
    }

    private static boolean settled(Manifest manifest) {
        return manifest.meta().numDeletedFiles() == 0
                && manifest.meta().numAddedFiles() >= MAX_ENTRIES / 2;
    }

    private List<Manifest> write(List<ManifestEntry> unsorted) throws IOException {
        List<ManifestEntry> sorted =
                unsorted.stream().sorted(Comparator.comparingInt(Manifest::partition)).toList();
        List<Manifest> written = new ArrayList<>();
        long size = sorted.size();
        long parts = (size + MAX_ENTRIES - 1) / MAX_ENTRIES;
        for (int part = 0; part < parts; part++) {
            List<ManifestEntry> some =
                    sorted.subList((int) (size * part / parts), (int) (size * (part + 1) / parts));
            for (ManifestFileMeta meta : manifests.write(some)) {
                written.add(open(named(meta, files.store(meta.fileName()))));
            }
        }
        return written;
    }

    private Pair<String, Long> writeList(List<Manifest> listed) throws IOException {
        Pair<String, Long> written = lists.write(listed.stream().map(Manifest::meta).toList());
        return Pair.of(files.store(written.getLeft()), written.getRight());
    }

    private static ManifestFileMeta named(ManifestFileMeta meta, String name) {
        return new ManifestFileMeta(
                name,
                meta.fileSize(),
                meta.numAddedFiles(),
                meta.numDeletedFiles(),
                meta.partitionStats(),
                meta.schemaId(),
                meta.minBucket(),
                meta.maxBucket(),
                meta.minLevel(),
                meta.maxLevel(),
                meta.minRowId(),
                meta.maxRowId(),
                meta.totalBuckets(),
                meta.extraFiles());
    }

    Manifest open(ManifestFileMeta meta) {
        return new Manifest(
                meta, () -> read(meta.fileName(), name -> manifests.read(name, meta.fileSize())));
    }

    private Stream<ManifestFileMeta> metas(Snapshot snapshot) {
        return Stream.concat(baseList(snapshot), deltaList(snapshot));
    }

    Stream<ManifestFileMeta> baseList(Snapshot snapshot) {
        return list(snapshot.baseManifestList(), snapshot.baseManifestListSize());
    }

    Stream<ManifestFileMeta> deltaList(Snapshot snapshot) {
        return list(snapshot.deltaManifestList(), snapshot.deltaManifestListSize());
    }

    private Stream<ManifestFileMeta> list(String file, @Nullable Long size) {
        return read(file, name -> lists.read(name, size)).stream();
    }

    private <T> T read(String name, Function<String, T> reader) {
        try {
            return reader.apply(name);
        } catch (RuntimeException e) {
            throw FileErrors.damaged(directory.resolve(name), e);
        }
    }
}
