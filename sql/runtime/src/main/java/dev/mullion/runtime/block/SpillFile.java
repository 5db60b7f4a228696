package dev.mullion.runtime.block;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.mullion.store.activity.Count;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A temporary file that is appended to and read at any offset. It goes when the process does. */
final class SpillFile implements AutoCloseable {
    /** The JDK copies each transfer through a direct buffer of its size, and those are scarce. */
    private static final int TRANSFER_BYTES = 128 << 10;

    private final FileChannel channel;
    private final OutputStream out;
    private long size;

    SpillFile(Path path) throws IOException {
        channel = FileChannel.open(path, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
        out = new BufferedOutputStream(Channels.newOutputStream(channel), TRANSFER_BYTES);
    }

    /** Returns where the bytes start. */
    long append(byte[] bytes) throws IOException {
        for (int done = 0; done < bytes.length; done += TRANSFER_BYTES) {
            out.write(bytes, done, Math.min(TRANSFER_BYTES, bytes.length - done));
        }
        size += bytes.length;
        Count.SPILL_BYTES.add(bytes.length);
        return size - bytes.length;
    }

    byte[] read(long start, int length) throws IOException {
        out.flush();
        byte[] bytes = new byte[length];
        for (int done = 0; done < length; ) {
            int count =
                    channel.read(
                            ByteBuffer.wrap(bytes, done, Math.min(TRANSFER_BYTES, length - done)),
                            start + done);
            if (count < 0) {
                throw new EOFException("The spill file ends before byte " + (start + length));
            }
            done += count;
        }
        return bytes;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
