package dev.mullion.store.s3;

import static dev.mullion.store.s3.S3Connection.bucket;
import static dev.mullion.store.s3.S3Connection.key;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.apache.paimon.fs.Path;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/**
 * Creates an object unless it exists. Each carries its writer's random token, and after any failure
 * that token tells who won: a refusal may answer a repeat of our own request, and two rivals may
 * write the very same bytes.
 */
final class ConditionalPut {
    static final String WRITER = "mullion-writer";

    private static final int TAKEN = 412;

    /** The request was not applied, and may be sent again. */
    private static final Set<Integer> TURNED_AWAY = Set.of(400, 408, 409, TAKEN, 429);

    /** The request may have been applied, or may yet be. 0 stands for no answer. */
    private static final Set<Integer> UNANSWERED = Set.of(0, 500, 502, 503, 504);

    private final Requests requests;
    private final Path path;
    private final String token = UUID.randomUUID().toString();
    private int unanswered;

    ConditionalPut(Requests requests, Path path) {
        this.requests = requests;
        this.path = path;
    }

    /** False while a request of ours may still reach the store. */
    boolean isSettled() {
        return unanswered == 0;
    }

    /** Returns false if the object is another's. */
    boolean send(byte[] content) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                requests.connection()
                        .callOnce(
                                s3 ->
                                        s3.putObject(
                                                put ->
                                                        put.bucket(bucket(path))
                                                                .key(key(path))
                                                                .ifNoneMatch("*")
                                                                .metadata(Map.of(WRITER, token)),
                                                Requests.body(content)));
                return true;
            } catch (SdkException e) {
                int status = S3Connection.status(e);
                if (UNANSWERED.contains(status)) {
                    unanswered++;
                } else if (!TURNED_AWAY.contains(status)) {
                    throw requests.connection().failure(e);
                }
                Optional<HeadObjectResponse> found = requests.head(path);
                if (found.isPresent()) {
                    boolean ours = isBy(found.get(), token);
                    unanswered = Math.max(0, unanswered - (ours ? 1 : 0));
                    return ours;
                }
                if (attempt == S3Connection.ATTEMPTS) {
                    throw requests.connection().failure(e);
                }
                LockSupport.parkNanos(S3Connection.BACKOFF.computeDelay(attempt + 1).toNanos());
            }
        }
    }

    /** Stores differ in how they spell the names of headers. */
    static boolean isBy(HeadObjectResponse object, String token) {
        return object.metadata().containsValue(token);
    }

    /** Whether the object exists, and a later read shows it as ours. */
    boolean isVisible() throws IOException {
        return requests.isWrittenBy(path, token);
    }
}
