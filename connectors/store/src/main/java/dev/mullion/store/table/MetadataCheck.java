package dev.mullion.store.table;

import dev.mullion.columnar.UserError;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Findings;
import dev.mullion.store.io.Location;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.lease.LeaseScope;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.manifest.ManifestFileMeta;

/** Reads every snapshot that a table keeps, with its schema, manifest lists and manifests. */
public final class MetadataCheck {
    private final Table table;
    private final Findings findings;
    private final Set<String> manifestsRead = new HashSet<>();

    /** Other engines read a data file by the schema that it was written under. */
    private final Set<Long> schemasOfFiles = new TreeSet<>();

    public MetadataCheck(Table table, Findings findings) {
        this.table = table;
        this.findings = findings;
    }

    public void run() {
        while (true) {
            NavigableMap<Long, Long> kept = findings.read(table.versions()::list).orElse(null);
            if (kept == null || kept.isEmpty()) {
                findings.read(() -> LeaseScope.call(table::snapshot));
                return;
            }
            long oldest = kept.firstKey();
            try (Lease lease = table.leases().take(oldest).orElse(null)) {
                if (lease != null && table.versions().has(oldest)) {
                    check(oldest, kept.lastKey());
                    return;
                }
            }
        }
    }

    private void check(long oldest, long newest) {
        checkSnapshot(newest, "");
        for (long number = newest - 1; number >= oldest; number--) {
            checkSnapshot(
                    number,
                    "Or remove %s and the snapshots before it, which have been superseded."
                            .formatted(table.versions().file(number)));
        }
        for (long id : schemasOfFiles) {
            findings.read(() -> table.schemas().file(id).readSealed());
        }
        checkLabels();
        if (findings.damage().isEmpty()) {
            findings.read(() -> LeaseScope.call(() -> addLeftovers(oldest)));
        }
    }

    private void checkSnapshot(long number, String otherRemedy) {
        Optional<TableSnapshot> snapshot = findings.read(() -> table.snapshot(number), otherRemedy);
        Manifests manifests =
                snapshot.flatMap(read -> findings.read(read::manifests, otherRemedy)).orElse(null);
        if (manifests == null) {
            return;
        }
        Snapshot stored = snapshot.orElseThrow().stored();
        List<Supplier<Stream<ManifestFileMeta>>> lists =
                List.of(() -> manifests.baseList(stored), () -> manifests.deltaList(stored));
        for (Supplier<Stream<ManifestFileMeta>> list : lists) {
            for (ManifestFileMeta meta :
                    findings.read(list, otherRemedy).orElseGet(Stream::empty).toList()) {
                if (manifestsRead.add(meta.fileName())) {
                    for (ManifestEntry entry :
                            findings.read(manifests.open(meta)::entries, otherRemedy)
                                    .orElse(List.of())) {
                        schemasOfFiles.add(entry.file().schemaId());
                    }
                }
            }
        }
    }

    private void checkLabels() {
        Location labels = table.directory().resolve("label");
        for (FileStatus day : labels.list()) {
            Location directory = labels.resolve(day.getPath().getName());
            for (FileStatus entry : directory.list()) {
                Location file = directory.resolve(entry.getPath().getName());
                if (entry.getPath().getName().endsWith(".json")) {
                    findings.read(
                            () -> readUnlessExpired(file),
                            "Or remove it, after which its label can load again.");
                }
            }
        }
    }

    private static String readUnlessExpired(Location label) {
        try {
            return label.readSealed();
        } catch (UserError e) {
            if (label.exists()) {
                throw e;
            }
            return "";
        }
    }

    private boolean addLeftovers(long oldest) {
        try {
            findings.leftovers().addAll(table.versions().drafts());
            return findings.leftovers().addAll(new Orphans(oldest, table.snapshot()).list());
        } catch (IOException e) {
            throw FileErrors.unreadable(table.directory(), e);
        }
    }
}
