package dev.mullion.store.s3;

import dev.mullion.store.io.TemporaryFile;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Gathers the next part of an upload. A load has many files open, so little is kept in memory. */
final class PartBuffer implements Closeable {
    private static final int MEMORY_BYTES = 64 << 10;

    private final ByteArrayOutputStream memory = new ByteArrayOutputStream();
    private @Nullable FileChannel disk;
    private int size;

    int size() {
        return size;
    }

    void write(byte[] bytes, int start, int length) throws IOException {
        size += length;
        if (memory.size() + length <= MEMORY_BYTES) {
            memory.write(bytes, start, length);
            return;
        }
        if (disk == null) {
            disk = TemporaryFile.open();
        }
        memory.writeTo(Channels.newOutputStream(disk));
        memory.reset();
        Channels.newOutputStream(disk).write(bytes, start, length);
    }

    /** All that was written since the last call. */
    byte[] take() throws IOException {
        byte[] part = new byte[size];
        int onDisk = size - memory.size();
        if (disk != null) {
            disk.position(0);
            // A channel copies through native memory as large as the read, and keeps that memory.
            for (int at = 0; at < onDisk; at += MEMORY_BYTES) {
                Channels.newInputStream(disk)
                        .readNBytes(part, at, Math.min(MEMORY_BYTES, onDisk - at));
            }
            disk.position(0);
        }
        System.arraycopy(memory.toByteArray(), 0, part, onDisk, memory.size());
        memory.reset();
        size = 0;
        return part;
    }

    @Override
    public void close() throws IOException {
        if (disk != null) {
            disk.close();
        }
    }
}
