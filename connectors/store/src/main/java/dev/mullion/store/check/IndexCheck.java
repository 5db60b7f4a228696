package dev.mullion.store.check;

import dev.mullion.columnar.block.Block;
import dev.mullion.store.index.Derivation;
import dev.mullion.store.index.RunWriter;
import dev.mullion.store.io.DurableFileIO;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Location;
import dev.mullion.store.merge.RunLayout;
import dev.mullion.store.scan.BlockReader;
import dev.mullion.store.table.DataFile;
import dev.mullion.store.table.TableMetadata;
import dev.mullion.store.table.TableSnapshot;
import java.io.File;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.fs.Path;

/**
 * Builds a table's rollups and views anew from its base, a bucket at a time in a temporary folder,
 * and compares them with the stored ones.
 */
final class IndexCheck {
    private final TableSnapshot snapshot;
    private final Location directory;
    private final RunLayout base;
    private final List<Derivation> derivations;

    IndexCheck(TableSnapshot snapshot) {
        this.snapshot = snapshot;
        TableMetadata table = snapshot.metadata();
        directory = snapshot.table().directory();
        base = RunLayout.of(table, table.base());
        derivations = Derivation.of(table, table.indexes());
    }

    /** The buckets of other indexes that do not have the rows of this bucket of the base. */
    List<DataFile.Bucket> disagreeing(DataFile.Bucket bucket, List<DataFile.Bucket> damaged) {
        List<Derivation> compared =
                derivations.stream()
                        .filter(index -> !damaged.contains(bucket.inIndex(index.index())))
                        .toList();
        if (compared.isEmpty() || damaged.contains(bucket)) {
            return List.of();
        }
        try {
            String folder = Files.createTempDirectory("mullion-check-").toString();
            Location scratch = new Location(new UnsyncedFiles(), new Path(folder));
            try {
                return compare(bucket, compared, scratch);
            } finally {
                scratch.deleteQuietly();
            }
        } catch (IOException e) {
            throw FileErrors.cannot(
                    "compare the indexes of " + directory + " in java.io.tmpdir", e);
        }
    }

    private List<DataFile.Bucket> compare(
            DataFile.Bucket bucket, List<Derivation> compared, Location scratch)
            throws IOException {
        List<DataFile> built;
        try (BlockReader rows = Fingerprint.merged(directory, base, snapshot.files(bucket));
                RunWriter writer =
                        new RunWriter(scratch, base, false, compared, RunWriter.defaultMemory(1))) {
            for (Block block = rows.next(); block != null; block = rows.next()) {
                writer.add(bucket, block);
            }
            built = DataFile.inSnapshot(snapshot.id(), writer.finish());
        }
        List<DataFile.Bucket> disagreeing = new ArrayList<>();
        for (Derivation index : compared) {
            DataFile.Bucket own = bucket.inIndex(index.index());
            List<DataFile> wanted =
                    built.stream().filter(file -> file.bucket().equals(own)).toList();
            if (!Fingerprint.of(scratch, index.layout(), wanted)
                    .equals(Fingerprint.of(directory, index.layout(), snapshot.files(own)))) {
                disagreeing.add(own);
            }
        }
        return disagreeing;
    }

    private static final class UnsyncedFiles extends DurableFileIO {
        @Override
        protected void sync(File file, FileDescriptor written) {}

        @Override
        protected void sync(File directory) {}
    }
}
