package dev.mullion.store.table;

import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.paimon.FileStore;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.FileEntry;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.manifest.ManifestFile;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.manifest.ManifestList;
import org.apache.paimon.operation.ManifestFileMerger;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.CatalogEnvironment;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.utils.Pair;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the Paimon manifests that list a snapshot's files. Paimon's own commit is not
 * used because it moves on to whichever snapshot is newest, and ours must follow the one it read.
 */
final class Manifests {
    private static final String COMMIT_USER = "mullion";

    private final Location directory;
    private final long schemaId;
    private final FileStore<?> store;
    private final ManifestList lists;
    private final ManifestFile manifests;
    private final ManifestEntries entries;

    Manifests(Location table, TableSchema schema) {
        directory = table.resolve("manifest");
        schemaId = schema.id();
        store =
                FileStoreTableFactory.createWithoutFallbackBranch(
                                table.files(),
                                table.path(),
                                schema,
                                new Options(),
                                CatalogEnvironment.empty())
                        .store();
        lists = store.manifestListFactory().create();
        manifests = store.manifestFileFactory().create();
        entries = new ManifestEntries(schema);
    }

    /** The live files, oldest first. */
    List<DataFile> files(Snapshot snapshot) {
        return live(listed(snapshot)).stream().map(entries::file).toList();
    }

    /** Writes the manifests of the snapshot after {@code parent}, but does not publish it. */
    Snapshot prepare(
            @Nullable Snapshot parent,
            List<DataFile> added,
            List<DataFile> removed,
            Map<String, String> properties,
            long timeMillis) {
        long id = parent == null ? Snapshot.FIRST_SNAPSHOT_ID : parent.id() + 1;
        List<ManifestFileMeta> base = parent == null ? List.of() : listed(parent);
        List<ManifestEntry> delta = new ArrayList<>();
        if (!removed.isEmpty()) {
            Set<String> names = removed.stream().map(DataFile::name).collect(Collectors.toSet());
            live(base).stream()
                    .filter(entry -> names.contains(entry.fileName()))
                    .forEach(entry -> delta.add(ManifestEntries.removed(entry)));
        }
        added.forEach(file -> delta.add(entries.added(file, id)));
        long deltaRows =
                ManifestEntry.recordCountAdd(delta) - ManifestEntry.recordCountDelete(delta);
        Pair<String, Long> baseList =
                lists.write(
                        ManifestFileMerger.merge(
                                base, manifests, store.partitionType(), store.options()));
        Pair<String, Long> deltaList = lists.write(manifests.write(delta));
        return new Snapshot(
                id,
                schemaId,
                baseList.getLeft(),
                baseList.getRight(),
                deltaList.getLeft(),
                deltaList.getRight(),
                /* changelog list */ null,
                /* its size */ null,
                /* index manifest */ null,
                COMMIT_USER,
                /* writer version */ null,
                /* commit identifier */ id,
                removed.isEmpty() ? Snapshot.CommitKind.APPEND : Snapshot.CommitKind.OVERWRITE,
                timeMillis,
                (parent == null ? 0 : parent.totalRecordCount()) + deltaRows,
                deltaRows,
                /* changelog rows */ null,
                /* watermark */ null,
                /* statistics */ null,
                properties,
                /* next row id */ null,
                /* operation */ null);
    }

    /** Removes what was written for a snapshot that lost its race. */
    void discard(Snapshot snapshot) {
        lists.readDeltaManifests(snapshot).forEach(manifests::delete);
        lists.delete(snapshot.deltaManifestList());
        lists.delete(snapshot.baseManifestList());
    }

    private List<ManifestFileMeta> listed(Snapshot snapshot) {
        List<ManifestFileMeta> listed =
                new ArrayList<>(
                        read(
                                snapshot.baseManifestList(),
                                name -> lists.read(name, snapshot.baseManifestListSize())));
        listed.addAll(
                read(
                        snapshot.deltaManifestList(),
                        name -> lists.read(name, snapshot.deltaManifestListSize())));
        return listed;
    }

    private <T> T read(String name, Function<String, T> reader) {
        try {
            return reader.apply(name);
        } catch (RuntimeException e) {
            throw FileErrors.damaged(directory.resolve(name), e);
        }
    }

    private List<ManifestEntry> live(List<ManifestFileMeta> listed) {
        Map<FileEntry.Identifier, ManifestEntry> live = new LinkedHashMap<>();
        for (ManifestFileMeta manifest : listed) {
            FileEntry.mergeEntries(
                    read(manifest.fileName(), name -> manifests.read(name, manifest.fileSize())),
                    live);
        }
        return List.copyOf(live.values());
    }
}
