package dev.mullion.store.s3;

import static dev.mullion.store.s3.S3Connection.bucket;
import static dev.mullion.store.s3.S3Connection.key;

import dev.mullion.store.io.ObjectStore.Failure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apache.paimon.fs.Path;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.AbortMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/** The requests of one multipart upload, which the constructor begins. */
final class Multipart {
    private final Requests requests;
    private final Path path;
    private final String token = UUID.randomUUID().toString();
    private final List<CompletedPart> parts = new ArrayList<>();
    private final String id;

    Multipart(Requests requests, Path path) throws IOException {
        this.requests = requests;
        this.path = path;
        var request =
                CreateMultipartUploadRequest.builder()
                        .bucket(bucket(path))
                        .key(key(path))
                        .metadata(Map.of(ConditionalPut.WRITER, token))
                        .build();
        id = call(s3 -> s3.createMultipartUpload(request)).uploadId();
    }

    void add(byte[] content) throws IOException {
        int number = parts.size() + 1;
        var request =
                UploadPartRequest.builder()
                        .bucket(bucket(path))
                        .key(key(path))
                        .uploadId(id)
                        .partNumber(number)
                        .build();
        String tag = call(s3 -> s3.uploadPart(request, Requests.body(content))).eTag();
        parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
    }

    /** If the answer was lost, the repeat is told that there is no such upload. */
    void complete() throws IOException {
        var request =
                CompleteMultipartUploadRequest.builder()
                        .bucket(bucket(path))
                        .key(key(path))
                        .uploadId(id)
                        .multipartUpload(all -> all.parts(parts))
                        .build();
        try {
            call(s3 -> s3.completeMultipartUpload(request));
        } catch (Failure e) {
            if (!requests.isWrittenBy(path, token)) {
                throw e;
            }
        }
    }

    void abort() throws IOException {
        var request =
                AbortMultipartUploadRequest.builder()
                        .bucket(bucket(path))
                        .key(key(path))
                        .uploadId(id)
                        .build();
        call(s3 -> s3.abortMultipartUpload(request));
    }

    private <T> T call(Function<S3Client, T> request) throws IOException {
        return requests.connection().call(path, request);
    }
}
