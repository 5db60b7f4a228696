package dev.mullion.store.s3;

import static dev.mullion.store.s3.Connection.bucket;
import static dev.mullion.store.s3.Connection.key;

import dev.mullion.store.io.ObjectStore.Failure;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** Writes an object, in parts if it is large. It appears, whole, when the stream is closed. */
final class Upload extends PositionOutputStream {
    private static final int PART_BYTES = 16 << 20;

    private final Requests requests;
    private final Path path;
    private final boolean overwrite;
    private final String token = UUID.randomUUID().toString();
    private final PartBuffer buffer = new PartBuffer();
    private final List<CompletedPart> parts = new ArrayList<>();
    private @Nullable String uploadId;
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
            if (uploadId != null) {
                sendPart();
                complete();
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
        if (uploadId == null) {
            if (!overwrite && requests.head(path).isPresent()) {
                throw new FileAlreadyExistsException(path.toString());
            }
            uploadId =
                    requests.connection()
                            .call(
                                    path,
                                    s3 ->
                                            s3.createMultipartUpload(
                                                    create ->
                                                            create.bucket(bucket(path))
                                                                    .key(key(path))
                                                                    .metadata(
                                                                            Map.of(
                                                                                    ConditionalPut
                                                                                            .WRITER,
                                                                                    token))))
                            .uploadId();
        }
        int number = parts.size() + 1;
        byte[] content = buffer.take();
        String tag =
                requests.connection()
                        .call(
                                path,
                                s3 ->
                                        s3.uploadPart(
                                                part ->
                                                        part.bucket(bucket(path))
                                                                .key(key(path))
                                                                .uploadId(uploadId)
                                                                .partNumber(number),
                                                Requests.body(content)))
                        .eTag();
        parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
    }

    /** If the answer was lost, the repeat is told that there is no such upload. */
    private void complete() throws IOException {
        try {
            requests.connection()
                    .call(
                            path,
                            s3 ->
                                    s3.completeMultipartUpload(
                                            end ->
                                                    end.bucket(bucket(path))
                                                            .key(key(path))
                                                            .uploadId(uploadId)
                                                            .multipartUpload(
                                                                    all -> all.parts(parts))));
        } catch (Failure e) {
            if (requests.head(path)
                    .filter(object -> ConditionalPut.isBy(object, token))
                    .isEmpty()) {
                throw e;
            }
        }
    }

    /** No later call can then publish a part of the content. */
    private IOException abandon(IOException failure) {
        closed = true;
        try (buffer) {
            if (uploadId != null) {
                requests.connection()
                        .call(
                                path,
                                s3 ->
                                        s3.abortMultipartUpload(
                                                abort ->
                                                        abort.bucket(bucket(path))
                                                                .key(key(path))
                                                                .uploadId(uploadId)));
            }
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }
}
