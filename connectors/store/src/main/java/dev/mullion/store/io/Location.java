package dev.mullion.store.io;

import java.io.Serializable;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.Path;

/** A file or directory, with the means to reach it from any process. */
public record Location(FileIO files, Path path) implements Serializable {
    public static Location local(java.nio.file.Path path) {
        return new Location(
                new DurableFileIO(), new Path(path.toAbsolutePath().normalize().toString()));
    }

    public Location resolve(String child) {
        return new Location(files, new Path(path, child));
    }

    /** Removes a file or a whole directory. What cannot be removed only wastes space. */
    public void deleteQuietly() {
        files.deleteDirectoryQuietly(path);
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
