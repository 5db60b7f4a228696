package dev.mullion.store.s3;

import static dev.mullion.store.s3.S3Connection.bucket;
import static dev.mullion.store.s3.S3Connection.key;

import dev.mullion.store.io.ObjectStore.Failure;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The requests that do no harm when they are repeated. */
record Requests(S3Connection connection) {
    private static final int DELETES_PER_REQUEST = 1000;
    private static final int RANGE_NOT_SATISFIABLE = 416;

    /** An object, or a prefix that some object has. */
    record Entry(Path getPath, long getLen, boolean isDir, long getModificationTime)
            implements FileStatus {}

    /**
     * @param time the store's time when it began to list
     */
    record Listing(List<Entry> entries, Instant time) {}

    /** Some bytes of an object, and its whole length. */
    record Range(byte[] bytes, long objectLength) {}

    Optional<HeadObjectResponse> head(Path path) throws IOException {
        try {
            return Optional.of(
                    connection.call(
                            path,
                            s3 -> s3.headObject(head -> head.bucket(bucket(path)).key(key(path)))));
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
    }

    /** Whether the object exists, and carries this writer's token. */
    boolean isWrittenBy(Path path, String token) throws IOException {
        return head(path).filter(object -> ConditionalPut.isBy(object, token)).isPresent();
    }

    /** Gives fewer bytes if the object ends first. */
    Range get(Path path, long from, int length) throws IOException {
        String range = "bytes=" + from + "-" + (from + length - 1);
        var request =
                GetObjectRequest.builder().bucket(bucket(path)).key(key(path)).range(range).build();
        ResponseBytes<GetObjectResponse> answer;
        try {
            answer = connection.call(path, s3 -> s3.getObjectAsBytes(request));
        } catch (Failure e) {
            if (e.status() == RANGE_NOT_SATISFIABLE) {
                return new Range(new byte[0], from);
            }
            throw e;
        }
        byte[] bytes = answer.asByteArrayUnsafe();
        String part = answer.response().contentRange();
        if (part == null && from > 0) {
            throw new Failure("the store does not honour ranged reads");
        }
        return new Range(
                bytes,
                part == null
                        ? bytes.length
                        : Long.parseLong(part.substring(part.indexOf('/') + 1)));
    }

    void put(Path path, byte[] content, Map<String, String> metadata) throws IOException {
        connection.call(
                path,
                s3 ->
                        s3.putObject(
                                put -> put.bucket(bucket(path)).key(key(path)).metadata(metadata),
                                body(content)));
    }

    /** Unlike the SDK's own way, it makes no copy. */
    static RequestBody body(byte[] content) {
        return RequestBody.fromContentProvider(
                () -> new ByteArrayInputStream(content),
                content.length,
                "application/octet-stream");
    }

    boolean isDirectory(Path path) throws IOException {
        return !connection
                .call(path, s3 -> s3.listObjectsV2(below(path).maxKeys(1).build()))
                .contents()
                .isEmpty();
    }

    Listing list(Path directory, boolean recursive) throws IOException {
        ListObjectsV2Request request = below(directory).delimiter(recursive ? null : "/").build();
        List<ListObjectsV2Response> pages =
                connection.call(
                        directory, s3 -> s3.listObjectsV2Paginator(request).stream().toList());
        String root = "s3://" + bucket(directory) + "/";
        List<Entry> entries = new ArrayList<>();
        for (ListObjectsV2Response page : pages) {
            for (CommonPrefix prefix : page.commonPrefixes()) {
                entries.add(new Entry(new Path(root + prefix.prefix()), 0, true, 0));
            }
            for (S3Object object : page.contents()) {
                // Consoles make such an object to show a folder.
                if (!object.key().endsWith("/")) {
                    long modified = object.lastModified().toEpochMilli();
                    entries.add(
                            new Entry(
                                    new Path(root + object.key()), object.size(), false, modified));
                }
            }
        }
        String date =
                pages.get(0)
                        .sdkHttpResponse()
                        .firstMatchingHeader("Date")
                        .orElseThrow(() -> new Failure("the store does not tell the time"));
        return new Listing(
                entries, DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from));
    }

    void delete(Path path) throws IOException {
        try {
            connection.call(
                    path,
                    s3 -> s3.deleteObject(delete -> delete.bucket(bucket(path)).key(key(path))));
        } catch (FileNotFoundException gone) {
            // Some stores object to removing what is not there.
        }
    }

    void deleteQuietly(Path path) {
        try {
            delete(path);
        } catch (IOException e) {
            // It only wastes space.
        }
    }

    /** Removes objects of one bucket, in no particular order. */
    void delete(List<Path> paths) throws IOException {
        for (int from = 0; from < paths.size(); from += DELETES_PER_REQUEST) {
            Path first = paths.get(from);
            List<ObjectIdentifier> keys =
                    paths.stream()
                            .skip(from)
                            .limit(DELETES_PER_REQUEST)
                            .map(path -> ObjectIdentifier.builder().key(key(path)).build())
                            .toList();
            var request =
                    DeleteObjectsRequest.builder()
                            .bucket(bucket(first))
                            .delete(delete -> delete.objects(keys).quiet(true))
                            .build();
            List<S3Error> errors = connection.call(first, s3 -> s3.deleteObjects(request)).errors();
            if (!errors.isEmpty()) {
                throw new Failure(
                        "%s could not be removed (%s)"
                                .formatted(errors.get(0).key(), errors.get(0).code()));
            }
        }
    }

    private static ListObjectsV2Request.Builder below(Path directory) {
        return ListObjectsV2Request.builder()
                .bucket(bucket(directory))
                .prefix(key(directory) + "/")
                .encodingType(EncodingType.URL);
    }
}
