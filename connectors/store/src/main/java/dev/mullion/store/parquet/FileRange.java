package dev.mullion.store.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.paimon.fs.SeekableInputStream;

/** A buffered view of part of a file. Several views may take turns on one open file. */
final class FileRange extends InputStream {
    /** Enough for a page header. Pages themselves are read past the buffer. */
    private static final int LEAST_BUFFER_BYTES = 1024;

    private final SeekableInputStream file;
    private final byte[] buffer;
    private final long end;
    private long position;
    private int at;
    private int buffered;

    FileRange(SeekableInputStream file, long start, long end, int readAhead) {
        buffer = new byte[Math.max(LEAST_BUFFER_BYTES, readAhead)];
        this.file = file;
        this.end = end;
        position = start;
    }

    @Override
    public int read() throws IOException {
        if (at == buffered) {
            fill();
        }
        return buffer[at++] & 0xFF;
    }

    /** Reads exactly {@code length} bytes, or fails. */
    @Override
    public int read(byte[] target, int start, int length) throws IOException {
        if (at == buffered && length > 0 && length < buffer.length) {
            fill();
        }
        int copied = Math.min(length, buffered - at);
        System.arraycopy(buffer, at, target, start, copied);
        at += copied;
        if (copied < length) {
            fetch(target, start + copied, length - copied);
        }
        return length;
    }

    private void fill() throws IOException {
        at = 0;
        buffered = (int) Math.max(1, Math.min(buffer.length, end - position));
        fetch(buffer, 0, buffered);
    }

    private void fetch(byte[] target, int start, int length) throws IOException {
        file.seek(position);
        position += length;
        if (position > end || file.readNBytes(target, start, length) < length) {
            throw new EOFException("It ends too soon");
        }
    }
}
