package dev.mullion.store.io;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.local.LocalFileIO;

/**
 * Local files that survive a power cut and rival processes. Paimon's own layer never calls fsync,
 * and publishes by a check and a rename, between which another process can slip.
 */
public class DurableFileIO extends LocalFileIO implements Storage {
    @Override
    public boolean publish(Path draft, Path file, String content, BooleanSupplier wanted)
            throws IOException {
        try {
            writeFile(draft, content, false);
            return wanted.getAsBoolean() && rename(draft, file);
        } finally {
            deleteQuietly(draft);
        }
    }

    /** The drafts go first, and a draft that is gone cannot be linked. */
    @Override
    public void retire(Path file, List<Path> drafts) throws IOException {
        for (Path draft : drafts) {
            Files.deleteIfExists(toFile(draft).toPath());
        }
        Files.deleteIfExists(toFile(file).toPath());
    }

    @Override
    public boolean isFile(Path path) {
        return toFile(path).isFile();
    }

    @Override
    public boolean isFile(FileStatus status) {
        return !status.isDir();
    }

    @Override
    public String server() {
        return "";
    }

    /** The file and its name are on disk once the stream is closed. */
    @Override
    public PositionOutputStream newOutputStream(Path path, boolean overwrite) throws IOException {
        File file = toFile(path);
        if (!overwrite && file.exists()) {
            throw new FileAlreadyExistsException(file.toString());
        }
        createDirectory(parent(file));
        return new SyncedStream(file);
    }

    /** Moves by hard link, which the kernel refuses if the name is taken or the draft is gone. */
    @Override
    public boolean rename(Path draft, Path path) throws IOException {
        File target = toFile(path);
        try {
            Files.createLink(target.toPath(), toFile(draft).toPath());
        } catch (FileAlreadyExistsException | NoSuchFileException lost) {
            return false;
        }
        deleteQuietly(draft);
        confirm(path);
        return true;
    }

    @Override
    public void confirm(Path file) throws IOException {
        try {
            sync(parent(toFile(file)));
        } catch (IOException e) {
            throw new IOException(
                    "%s was written, but the disk could not confirm it (%s). It is not known whether that change will last, so look before you run it again"
                            .formatted(file, FileErrors.reason(e)));
        }
    }

    /** Replaces a file in one step. */
    @Override
    public void overwriteFileUtf8(Path path, String content) throws IOException {
        Path draft = path.createTempPath();
        try {
            writeFile(draft, content, false);
            Files.move(
                    toFile(draft).toPath(), toFile(path).toPath(), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            deleteQuietly(draft);
        }
        sync(parent(toFile(path)));
    }

    /** For an empty file that tells by its name or its time. It is not synced. */
    @Override
    public void overwriteHintFile(Path path, String content) throws IOException {
        Files.writeString(toFile(path).toPath(), content);
    }

    /** Has the disk keep a file's bytes. */
    protected void sync(File file, FileDescriptor written) throws IOException {
        written.sync();
    }

    /** Has the disk keep a directory's names. */
    protected void sync(File directory) throws IOException {
        try (FileChannel channel = FileChannel.open(directory.toPath())) {
            channel.force(true);
        }
    }

    private void createDirectory(File directory) throws IOException {
        if (!directory.isDirectory()) {
            createDirectory(parent(directory));
            Files.createDirectories(directory.toPath());
            sync(parent(directory));
        }
    }

    private static File parent(File file) {
        return Objects.requireNonNull(file.getAbsoluteFile().getParentFile());
    }

    private final class SyncedStream extends PositionOutputStream {
        private final File file;
        private final FileOutputStream out;
        private long position;

        SyncedStream(File file) throws IOException {
            this.file = file;
            out = new FileOutputStream(file);
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes) throws IOException {
            write(bytes, 0, bytes.length);
        }

        @Override
        public void write(byte[] bytes, int start, int length) throws IOException {
            out.write(bytes, start, length);
            position += length;
        }

        @Override
        public void flush() {}

        @Override
        public void close() throws IOException {
            if (out.getFD().valid()) {
                try (out) {
                    sync(file, out.getFD());
                }
                sync(parent(file));
            }
        }
    }
}
