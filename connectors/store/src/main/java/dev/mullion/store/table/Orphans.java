package dev.mullion.store.table;

import dev.mullion.store.io.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.manifest.FileKind;

/**
 * The files of a table that no snapshot refers to. They can be told only from whole metadata, so
 * any damage to that is an error here, before a file is touched.
 */
final class Orphans {
    /** Drafts go with their snapshot's number, and reservations with their time. */
    private static final Set<String> NEVER_SWEPT = Set.of("snapshot", "lease");

    /** Their files are named by no snapshot, so only the drafts of those are orphans. */
    private static final Set<String> UNLISTED = Set.of("schema", "label");

    private final Location directory;
    private final Set<String> used = new HashSet<>();

    /** The directories of the partitions, which stay when empty since loads write there. */
    private final Set<Location> live = new HashSet<>();

    private interface Visitor {
        void visit(Location orphan, FileStatus status) throws IOException;
    }

    /**
     * @param oldest the oldest snapshot, on which the caller has a lease
     */
    Orphans(long oldest, TableSnapshot head) {
        directory = head.table().directory();
        for (Manifest manifest : head.listed()) {
            manifest.entries().forEach(entry -> used.add(ManifestEntries.name(entry)));
        }
        for (long number = oldest; number <= head.id(); number++) {
            var snapshot = head.table().stored(number);
            head.manifests().names(snapshot).forEach(used::add);
            head.manifests()
                    .delta(snapshot, FileKind.DELETE)
                    .forEach(file -> used.add(file.name()));
        }
        Set<Integer> partitions = head.storedPartitionIds();
        for (int index : head.metadata().indexing().ids()) {
            partitions.forEach(partition -> live.add(partitionDirectory(index, partition)));
        }
    }

    List<FileStatus> list() throws IOException {
        List<FileStatus> files = new ArrayList<>();
        walk(
                (orphan, status) -> {
                    if (!status.isDir()) {
                        files.add(status);
                    }
                });
        return files;
    }

    void removeOlderThan(long millis) throws IOException {
        walk(
                (orphan, status) -> {
                    if (status.getModificationTime() < millis) {
                        orphan.delete();
                    }
                });
    }

    private void walk(Visitor visitor) throws IOException {
        for (FileStatus child : directory.list()) {
            String name = child.getPath().getName();
            if (UNLISTED.contains(name)) {
                walk(directory.resolve(name), file -> !file.endsWith(".tmp"), true, visitor);
            } else if (child.isDir() && !NEVER_SWEPT.contains(name)) {
                walk(directory.resolve(name), used::contains, false, visitor);
            }
        }
    }

    private void walk(Location parent, Predicate<String> isUsed, boolean inLive, Visitor visitor)
            throws IOException {
        for (FileStatus status : parent.list()) {
            String name = status.getPath().getName();
            Location child = parent.resolve(name);
            boolean needed = isUsed.test(name);
            if (status.isDir()) {
                boolean isLive = inLive || live.contains(child);
                walk(child, isUsed, isLive, visitor);
                needed = isLive || !child.list().isEmpty();
            }
            if (!needed) {
                visitor.visit(child, status);
            }
        }
    }

    private Location partitionDirectory(int index, int partition) {
        String file = PaimonLayout.path(new DataFile.Bucket(index, partition, 0, 1), "file");
        return new Location(
                directory.files(), directory.resolve(file).path().getParent().getParent());
    }
}
