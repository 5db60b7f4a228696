package dev.mullion.store.s3;

import dev.mullion.store.io.FileErrors;
import dev.mullion.store.io.ObjectStore.Failure;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.paimon.fs.Path;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** This process's clients of one store, and the words for their failures. */
final class S3Connection {
    static final int ATTEMPTS = 6;
    static final BackoffStrategy BACKOFF =
            BackoffStrategy.exponentialDelay(Duration.ofMillis(200), Duration.ofSeconds(5));

    private static final Map<S3Access, S3Connection> OPEN = new ConcurrentHashMap<>();

    private final S3Access access;
    private final S3Client retrying;
    private final S3Client single;

    private S3Connection(S3Access access) {
        this.access = access;
        retrying = client(ATTEMPTS);
        single = client(1);
    }

    static S3Connection of(S3Access access) {
        return OPEN.computeIfAbsent(access, S3Connection::new);
    }

    static String bucket(Path path) {
        return path.toUri().getAuthority();
    }

    static String key(Path path) {
        return path.toUri().getPath().replaceFirst("^/", "");
    }

    /** The HTTP status of the answer, or 0 if there was none. */
    static int status(SdkException failure) {
        return failure instanceof S3Exception answer ? answer.statusCode() : 0;
    }

    /** Sends a request that does no harm if it is repeated. */
    <T> T call(Path path, Function<S3Client, T> request) throws IOException {
        try {
            return send(retrying, request);
        } catch (NoSuchKeyException e) {
            throw new FileNotFoundException(path + " does not exist");
        } catch (SdkException e) {
            throw failure(e);
        }
    }

    /** Sends a request once, and throws the SDK's own exception. */
    <T> T callOnce(Function<S3Client, T> request) {
        return send(single, request);
    }

    /** The store's own text is left out, since it can quote the request's keys. */
    Failure failure(SdkException failure) {
        if (failure instanceof S3Exception answer) {
            String code = Objects.requireNonNullElse(answer.awsErrorDetails().errorCode(), "");
            return new Failure(
                    "%s answered %s%s"
                            .formatted(
                                    access,
                                    (answer.statusCode() + " " + code).strip(),
                                    remedy(answer.statusCode(), code)),
                    answer.statusCode());
        }
        Throwable root = FileErrors.root(failure);
        return new Failure(
                "%s gave no answer (%s)"
                        .formatted(
                                access,
                                root instanceof UnknownHostException
                                        ? "unknown host"
                                        : root.getMessage()));
    }

    private static String remedy(int status, String code) {
        if (code.equals("NoSuchBucket")) {
            return ". Create the bucket first";
        }
        return switch (status) {
            case 301, 400 -> ". Check the endpoint, the region and the keys";
            case 401, 403 -> ". Check the keys, and what they permit";
            default -> "";
        };
    }

    /** A cancelled task must still be able to end its leases and learn what it committed. */
    private static <T> T send(S3Client client, Function<S3Client, T> request) {
        boolean interrupted = Thread.interrupted();
        try {
            return request.apply(client);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** All is set, so that the SDK consults no profile and no instance metadata. */
    private S3Client client(int attempts) {
        return S3Client.builder()
                .httpClient(
                        UrlConnectionHttpClient.builder()
                                .connectionTimeout(Duration.ofSeconds(5))
                                .socketTimeout(Duration.ofSeconds(30))
                                .build())
                .endpointOverride(access.endpoint())
                .region(Region.of(access.region()))
                .credentialsProvider(StaticCredentialsProvider.create(credentials()))
                .defaultsMode(DefaultsMode.STANDARD)
                .dualstackEnabled(false)
                .fipsEnabled(false)
                .forcePathStyle(access.pathStyle())
                // Many stores other than Amazon's know neither its newer checksums nor its chunks.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .addPlugin(LegacyMd5Plugin.create())
                .serviceConfiguration(
                        s3 -> s3.chunkedEncodingEnabled(false).expectContinueEnabled(false))
                .overrideConfiguration(
                        settings ->
                                settings.defaultProfileFile(ProfileFile.aggregator().build())
                                        .retryStrategy(
                                                AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                                        .maxAttempts(attempts)
                                                        .backoffStrategy(BACKOFF)
                                                        .circuitBreakerEnabled(false)
                                                        .build()))
                .build();
    }

    private AwsCredentials credentials() {
        return access.sessionToken().isEmpty()
                ? AwsBasicCredentials.create(access.accessKey(), access.secretKey())
                : AwsSessionCredentials.create(
                        access.accessKey(), access.secretKey(), access.sessionToken());
    }
}
