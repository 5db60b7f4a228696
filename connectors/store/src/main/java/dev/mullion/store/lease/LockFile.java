package dev.mullion.store.lease;

import dev.mullion.columnar.UserError;
import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.Location;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.OverlappingFileLockException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.paimon.fs.local.LocalFileIO;

/**
 * The operating system's locks on byte ranges of one file. They last through any pause, end with
 * their process, and can be shared by those who may only read.
 */
final class LockFile {
    /** Closing any channel of a file ends all of the process's locks on it, so there is one. */
    private static final Map<File, LockFile> OPEN = new HashMap<>();

    private final File file;
    private final FileChannel channel;
    private int users;

    private LockFile(File file) throws IOException {
        this.file = file;
        // A copy of a table need not have its locks. A table that is gone gets none.
        var unused = Objects.requireNonNull(file.getParentFile()).mkdir();
        channel =
                new RandomAccessFile(file, file.exists() && !file.canWrite() ? "r" : "rw")
                        .getChannel();
    }

    static boolean writable(Location location) {
        File file = LocalFileIO.INSTANCE.toFile(location.path());
        return file.exists()
                ? file.canWrite()
                : LocalFileIO.INSTANCE.toFile(location.path().getParent().getParent()).canWrite();
    }

    /** Empty if this process or another has a lock in the way. Never waits. */
    static Optional<Lease> tryLock(Location location, long from, long size, boolean shared) {
        synchronized (OPEN) {
            try {
                File file = LocalFileIO.INSTANCE.toFile(location.path()).getCanonicalFile();
                LockFile open = OPEN.get(file);
                if (open == null) {
                    open = new LockFile(file);
                    OPEN.put(file, open);
                }
                return open.lock(from, size, shared);
            } catch (IOException e) {
                throw FileErrors.unreadable(location, e);
            } catch (NonWritableChannelException e) {
                throw new UserError("Cannot write %s (Permission denied).".formatted(location), e);
            }
        }
    }

    private Optional<Lease> lock(long from, long size, boolean shared) throws IOException {
        try {
            FileLock lock = channel.tryLock(from, size, shared);
            if (lock == null) {
                return Optional.empty();
            }
            users++;
            return Optional.of(() -> release(lock));
        } catch (OverlappingFileLockException e) {
            return Optional.empty();
        } finally {
            closeIfUnused();
        }
    }

    private void release(FileLock lock) {
        synchronized (OPEN) {
            try {
                if (lock.isValid()) {
                    lock.release();
                    users--;
                    closeIfUnused();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void closeIfUnused() throws IOException {
        if (users == 0) {
            OPEN.remove(file);
            channel.close();
        }
    }
}
