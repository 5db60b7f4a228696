package dev.mullion.store.s3;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.Map;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes an object, in parts if it is large. It appears, whole, when the stream is closed. */
final class Upload extends PositionOutputStream {
    private static final int PART_BYTES = 16 << 20;

    private final Requests requests;
    private final Path path;
    private final boolean overwrite;

    private final PartBuffer buffer = new PartBuffer();
    private @Nullable Multipart multipart;
    private long position;
    private boolean closed;

    Upload(Requests requests, Path path, boolean overwrite) {
        this.requests = requests;
        this.path = path;
        this.overwrite = overwrite;
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
        if (closed) {
            throw new IOException(path + " is closed");
        }
        try {
            for (int done = 0; done < length; ) {
                if (buffer.size() == PART_BYTES) {
                    sendPart();
                }
                int step = Math.min(length - done, PART_BYTES - buffer.size());
                buffer.write(bytes, start + done, step);
                done += step;
            }
            position += length;
        } catch (IOException e) {
            throw abandon(e);
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        try (buffer) {
            if (multipart != null) {
                multipart.add(buffer.take());
                multipart.complete();
            } else if (overwrite) {
                requests.put(path, buffer.take(), Map.of());
            } else if (!new ConditionalPut(requests, path).send(buffer.take())) {
                throw new FileAlreadyExistsException(path.toString());
            }
        } catch (IOException e) {
            throw abandon(e);
        }
    }

    private void sendPart() throws IOException {
        if (multipart == null) {
            if (!overwrite && requests.head(path).isPresent()) {
                throw new FileAlreadyExistsException(path.toString());
            }
            multipart = new Multipart(requests, path);
        }
        multipart.add(buffer.take());
    }

    /** No later call can then publish a part of the content. */
    private IOException abandon(IOException failure) {
        closed = true;
        try (buffer) {
            if (multipart != null) {
                multipart.abort();
            }
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }
}
