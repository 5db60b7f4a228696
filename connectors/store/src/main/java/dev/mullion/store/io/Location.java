package dev.mullion.store.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.SeekableInputStream;

/** A file or directory, with the means to reach it from any process. */
public record Location(Storage files, Path path) implements Serializable {
    public static Location local(java.nio.file.Path path) {
        return new Location(
                new DurableFileIO(), new Path(path.toAbsolutePath().normalize().toString()));
    }

    public Location resolve(String child) {
        return new Location(files, new Path(path, child));
    }

    public boolean exists() {
        try {
            return files.exists(path);
        } catch (IOException e) {
            throw FileErrors.unreadable(this, e);
        }
    }

    /** Quicker than {@link #exists} on an object store, where an empty file does not count. */
    public boolean isFile() {
        try {
            return files.isFile(path);
        } catch (IOException e) {
            throw FileErrors.unreadable(this, e);
        }
    }

    /** Opens a file whose length is known. */
    public SeekableInputStream open(long length) throws IOException {
        return files instanceof ObjectStore store
                ? store.newInputStream(path, length)
                : files.newInputStream(path);
    }

    /** The same text for the same file, whoever opened it, and another for any other. */
    public String identity() {
        return files.server() + " " + path;
    }

    public long modifiedMillis() {
        try {
            return files.getFileStatus(path).getModificationTime();
        } catch (IOException e) {
            throw FileErrors.unreadable(this, e);
        }
    }

    /** What a directory holds; nothing if it does not exist. */
    public List<FileStatus> list() {
        try {
            return List.of(files.listStatus(path));
        } catch (IOException e) {
            throw FileErrors.unreadable(this, e);
        }
    }

    public byte[] bytes() throws IOException {
        try (InputStream in = files.newInputStream(path)) {
            return in.readAllBytes();
        }
    }

    /** Reads a JSON object that must exist and match its {@link Seal}. */
    public String readSealed() {
        try {
            return Seal.open(bytes(), this);
        } catch (IOException e) {
            throw FileErrors.damaged(this, e);
        }
    }

    /** Parses a text file that must exist. */
    public <T> T read(Function<String, T> parser) {
        try {
            return parser.apply(new String(bytes(), StandardCharsets.UTF_8));
        } catch (IOException | RuntimeException e) {
            throw FileErrors.damaged(this, e);
        }
    }

    /** Removes a file or an empty directory, if it is there. */
    public void delete() throws IOException {
        if (!files.delete(path, false) && exists()) {
            throw new IOException("Cannot remove " + this);
        }
    }

    /** Removes a file or a whole directory. What cannot be removed only wastes space. */
    public void deleteQuietly() {
        files.deleteDirectoryQuietly(path);
    }

    /** Removes files of this directory, or below it, in as few steps as can be. */
    public void deleteQuietly(Collection<String> children) {
        files.deleteFilesQuietly(children.stream().map(child -> resolve(child).path).toList());
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
