package dev.mullion.store;

import static dev.mullion.store.Fixtures.T;
import static dev.mullion.store.Fixtures.row;
import static dev.mullion.store.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.columnar.UserError;
import dev.mullion.store.StandInS3.Answer;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.io.Location;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.s3.S3Access;
import dev.mullion.store.upkeep.Setting;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class S3FilesTest {
    private static final Map<String, String> ENVIRONMENT =
            Map.of(
                    "AWS_ENDPOINT_URL", "http://127.0.0.1:1",
                    "AWS_ACCESS_KEY_ID", "key\n",
                    "AWS_SECRET_ACCESS_KEY", StandInS3.SECRET,
                    "AWS_SESSION_TOKEN", "token");

    private final StandInS3 s3 = new StandInS3();
    private final Warehouse warehouse = Warehouse.open(s3.address(), s3.options());
    private final Location file = warehouse.root().resolve("file");

    S3FilesTest() throws IOException {}

    @AfterEach
    void stop() {
        s3.close();
    }

    @Test
    void aLargeFileSurvivesFailedPartsAndALostCompletion() throws IOException {
        byte[] content = new byte[17 << 20];
        new Random(1).nextBytes(content);
        s3.once("PUT file.*partNumber=2.*", apply -> Answer.error(500, "InternalError"));
        s3.once(
                "POST file.uploadId.*",
                apply -> {
                    var unused = apply.get();
                    return StandInS3.LOST;
                });
        s3.once("GET file", apply -> Answer.error(500, "InternalError"));
        try (OutputStream out = file.files().newOutputStream(file.path(), false)) {
            for (int at = 0; at < content.length; at += 50_001) {
                out.write(content, at, Math.min(50_001, content.length - at));
            }
        }

        try (InputStream in = file.files().newInputStream(file.path())) {
            assertThat(Arrays.mismatch(in.readAllBytes(), content)).isEqualTo(-1);
        }
    }

    @Test
    void aFailedUploadLeavesNothing() throws IOException {
        s3.once("PUT file.*", apply -> Answer.error(403, "AccessDenied"));
        OutputStream out = file.files().newOutputStream(file.path(), false);

        assertThatThrownBy(() -> out.write(new byte[17 << 20]))
                .hasMessageContaining("403 AccessDenied");
        out.close();
        assertThat(file.exists()).isFalse();
        assertThat(s3.unfinishedUploads()).isZero();
    }

    @Test
    void aScanAsksOnceForEachColumnChunk() {
        Random random = new Random(1);
        warehouse.createTable(T, table(SqlType.BIGINT, SqlType.BIGINT).build());
        TestWarehouse.insert(
                warehouse,
                IntStream.range(0, 100_000)
                        .mapToObj(at -> row(random.nextLong(), random.nextLong()))
                        .toList());
        s3.requests.clear();

        assertThat(LeaseScope.call(() -> Fixtures.rows(warehouse))).hasSize(100_000);
        assertThat(s3.requests)
                .filteredOn(request -> request.endsWith(".parquet"))
                .hasSizeBetween(1, 3 * s3.keys(".*parquet").size());
    }

    @Test
    void anOutageIsNotCalledDamageAndQuotesNoKey() {
        warehouse.createTable(T, table(SqlType.INT).build());
        TestWarehouse.insert(warehouse, List.of(row(1)));
        for (String files : List.of("parquet", "manifest-list.*", "snapshot-2", "json")) {
            s3.mend();
            s3.always("GET [^?]*" + files, apply -> Answer.error(403, "SignatureDoesNotMatch"));

            assertThatThrownBy(() -> Fixtures.rows(Warehouse.open(s3.address(), s3.options())))
                    .isNotInstanceOf(UserError.class)
                    .rootCause()
                    .hasMessageStartingWith("Cannot read s3://bucket/")
                    .hasMessageEndingWith(
                            "answered 403 SignatureDoesNotMatch. Check the keys, and what they permit.")
                    .satisfies(
                            error ->
                                    assertThat(Throwables.getStackTrace(error))
                                            .doesNotContain(StandInS3.SECRET));
        }
    }

    @Test
    void settingsReachOtherProcesses() {
        warehouse.settings().set(Map.of("max_multi_partition_num", "7"));

        assertThat(
                        Warehouse.open(s3.address(), s3.options())
                                .settings()
                                .number(Setting.MAX_MULTI_PARTITION_NUM))
                .isEqualTo(7);
    }

    @Test
    void optionsOverrideTheEnvironmentAndKeysAreNeverMixed() {
        S3Access inherited = S3Access.of(Map.of("s3.region", "here"), ENVIRONMENT);
        assertThat(List.of(inherited.region(), inherited.accessKey(), inherited.sessionToken()))
                .containsExactly("here", "key", "token");
        assertThat(inherited).hasToString("http://127.0.0.1:1");
        assertThat(S3Access.of(s3.options(), ENVIRONMENT).sessionToken()).isEmpty();
        assertThatThrownBy(() -> S3Access.of(Map.of("s3.access-key", "other"), ENVIRONMENT))
                .hasMessageContaining("'s3.secret-key'");
    }

    @Test
    void mistakesAreNamedButNotQuoted() {
        assertThatThrownBy(() -> S3Access.of(Map.of(), Map.of()))
                .hasMessageStartingWith(
                        "A warehouse on S3 needs the environment variable AWS_ENDPOINT_URL or the catalog option 's3.endpoint'");
        assertThatThrownBy(
                        () ->
                                S3Access.of(
                                        Map.of("s3.endpoint", "http://key:hush@127.0.0.1"),
                                        ENVIRONMENT))
                .hasMessageContaining("must be a URL")
                .hasMessageNotContaining("hush");
        for (String address :
                List.of("s3://key:hush@bucket/w", "s3://bucket/../hush", "s3:/hush")) {
            assertThatThrownBy(() -> Warehouse.open(address, s3.options()))
                    .hasMessageContaining("s3://bucket/prefix")
                    .hasMessageNotContaining("hush");
        }
    }
}
