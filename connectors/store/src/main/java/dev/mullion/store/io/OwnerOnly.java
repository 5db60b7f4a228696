package dev.mullion.store.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.paimon.fs.FileStatus;

/** Keeps a directory of secrets from the machine's other users. An object store has no modes. */
public final class OwnerOnly {
    private OwnerOnly() {}

    /**
     * The directory shields each file from its birth. The file's own mode goes with a copy of it.
     */
    public static void restrict(Location directory) {
        if (directory.files().isObjectStore()) {
            return;
        }
        try {
            Path local = Files.createDirectories(Path.of(directory.toString()));
            Files.setPosixFilePermissions(local, PosixFilePermissions.fromString("rwx------"));
            for (FileStatus file : directory.list()) {
                restrictFile(local.resolve(file.getPath().getName()));
            }
        } catch (IOException e) {
            throw FileErrors.cannot("write " + directory, e);
        }
    }

    private static void restrictFile(Path file) throws IOException {
        try {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        } catch (NoSuchFileException ignored) {
            // A rival has removed an old version.
        }
    }
}
