package dev.mullion.store.io;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.SeekableInputStream;

/** Storage that has no locks, and on which each read is a slow request. */
public interface ObjectStore extends Storage {
    /** How long ago each file of a directory was written, by name, on the store's own clock. */
    Map<String, Duration> ages(Path directory) throws IOException;

    /** Opens a file whose length is known, without a request. */
    SeekableInputStream newInputStream(Path path, long length);

    /** Whether this process may change the warehouse. */
    boolean isWritable();

    @Override
    default boolean isObjectStore() {
        return true;
    }

    /** The store did not answer, or refused. It says nothing about the state of a file. */
    final class Failure extends IOException {
        private final int status;

        public Failure(String reason) {
            this(reason, 0);
        }

        public Failure(String reason, int status) {
            super(reason);
            this.status = status;
        }

        /** The HTTP status of the answer, or 0 if there was none. */
        public int status() {
            return status;
        }
    }
}
