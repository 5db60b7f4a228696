package dev.mullion.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.ColumnDefinition;
import dev.mullion.store.definition.SqlType;
import dev.mullion.store.definition.TableDefinition;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.io.Location;
import dev.mullion.store.lease.LeaseScope;
import dev.mullion.store.load.Load;
import dev.mullion.store.load.LoadOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A warehouse on a real S3 server. */
@Tag("programs")
class S3Test {
    private static final String TOUR = "../../sql/examples/tour.sql";
    private static final int RIVALS = 3;
    private static final int ROUNDS = 10;

    private static Minio server;

    @TempDir Path folder;

    @BeforeAll
    static void start(@TempDir Path data) throws Exception {
        server = new Minio(data);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    /** Races the others to create a table, to load, compact and clean it, and to add databases. */
    static final class Rival {
        public static void main(String[] arguments) {
            Warehouse warehouse = Warehouse.open("s3://bucket/rivals");
            TableName name = new TableName(Warehouse.DEFAULT_DATABASE, "t");
            warehouse.createTable(
                    name,
                    TableDefinition.builder(List.of(ColumnDefinition.of("k", SqlType.INT)))
                            .build());
            for (int round = 0; round < ROUNDS; round++) {
                int value = Integer.parseInt(arguments[0]) * ROUNDS + round;
                LeaseScope scope = LeaseScope.open();
                try (scope;
                        Load load =
                                Load.into(warehouse, name, LoadOptions.strict(ZoneOffset.UTC))) {
                    load.insert(List.of(List.of(value)));
                }
                warehouse.createDatabase("d" + value);
            }
        }
    }

    @Test
    void theTourGivesTheAnswersThatItGivesOnDisk() throws Exception {
        ByteArrayOutputStream local = new ByteArrayOutputStream();
        Main.run(
                new String[] {"sql", "--warehouse", folder.resolve("local").toString(), "-f", TOUR},
                InputStream.nullInputStream(),
                local,
                local,
                false);

        try (Child tour =
                new Child(
                        Main.class,
                        "sql",
                        "--warehouse",
                        "s3://bucket/the tour/a+%20",
                        "-f",
                        TOUR)) {
            assertThat(withoutEstimates(tour.finish()))
                    .contains("Porto")
                    .isEqualToIgnoringWhitespace(
                            withoutEstimates(local.toString(StandardCharsets.UTF_8)));
        }
    }

    @Test
    void rivalProcessesLoseNoChange() throws Exception {
        List<Child> rivals = new ArrayList<>();
        try {
            for (int rival = 0; rival < RIVALS; rival++) {
                rivals.add(new Child(Rival.class, String.valueOf(rival)));
            }
            for (Child rival : rivals) {
                assertThat(rival.finish()).doesNotContain("Could not");
            }
        } finally {
            rivals.forEach(Child::close);
        }

        Warehouse warehouse = Warehouse.open("s3://bucket/rivals", server.options());
        assertThat(warehouse.databases()).hasSize(RIVALS * ROUNDS + 1);
        try (Session session = Session.open(folder)) {
            session.execute(createCatalog("rivals", server.options()));
            assertThat(session.execute("SELECT k FROM s.`default`.t ORDER BY k").rows())
                    .map(row -> ((Number) row.get(0)).intValue())
                    .isEqualTo(IntStream.range(0, RIVALS * ROUNDS).boxed().toList());
        }
    }

    @Test
    void aCatalogsKeysReachItsJobsAndNoReport() {
        try (Session session = Session.open(folder)) {
            String create = createCatalog("catalog", server.options());
            session.execute(create);
            session.execute("USE CATALOG s");
            session.execute("CREATE TABLE t (k INT, v INT) UNIQUE KEY (k)");
            session.execute("INSERT INTO t VALUES (1, 1), (2, 2)");
            session.execute("INSERT INTO t SELECT k + 2, v FROM t");
            session.execute("UPDATE t SET v = 10 WHERE k = 4");
            session.execute("DROP TABLE t");
            session.execute("RECOVER TABLE t");

            assertThat(session.execute("SELECT sum(v) FROM t").rows()).hasToString("[[14]]");
            for (String report : List.of("SHOW CREATE CATALOG s", "DESCRIBE CATALOG EXTENDED s")) {
                assertThat(session.execute(report).rows().toString())
                        .contains("s3.secret-key", "******", "s3://bucket/catalog")
                        .doesNotContain("made-up");
            }
            for (String report :
                    List.of(
                            "EXPLAIN SELECT * FROM t",
                            "EXPLAIN JSON_EXECUTION_PLAN INSERT INTO t SELECT * FROM t",
                            "SHOW CREATE TABLE t",
                            "SHOW VARIABLES")) {
                assertThat(session.execute(report).rows().toString()).doesNotContain("made-up");
            }
            assertRefused(session, create, "already exists");
            assertRefused(
                    session,
                    "ALTER CATALOG nowhere SET ('s3.secret-key' = '%s')".formatted(Minio.SECRET),
                    "No catalog 'nowhere'");
        }
    }

    @Test
    void aWrongKeyOrBucketIsNamed() {
        Map<String, String> wrong = new HashMap<>(server.options());
        wrong.put("s3.secret-key", Minio.SECRET + "-1");
        wrong.put("s3.session-token", Minio.SECRET + "-2");
        try (Session session = Session.open(folder)) {
            assertRefused(session, createCatalog("w", wrong), ". Check the keys");
            assertRefused(
                    session,
                    createCatalog("w", server.options()).replace("//bucket", "//absent"),
                    "404 NoSuchBucket. Create the bucket first");
        }
    }

    @Test
    void aFileOfSeveralPartsReadsBackAtTheTopOfABucket() throws IOException {
        byte[] content = new byte[17 << 20];
        new Random(1).nextBytes(content);
        Location file = Warehouse.open("s3://bucket", server.options()).root().resolve("large");
        try (OutputStream out = file.files().newOutputStream(file.path(), false)) {
            out.write(content);
        }

        try (InputStream in = file.open(content.length)) {
            assertThat(Arrays.mismatch(in.readAllBytes(), content)).isEqualTo(-1);
        }
    }

    /** They depend on how rows fell to the writers, and set the width of a plan's frame. */
    private static String withoutEstimates(String output) {
        return output.replaceAll("rows=\\d+|\\d+ rows\\)|-{3,}", "");
    }

    private static void assertRefused(Session session, String statement, String reason) {
        assertThatThrownBy(() -> session.execute(statement))
                .hasMessageContaining(reason)
                .satisfies(
                        error ->
                                assertThat(Throwables.getStackTrace(error))
                                        .doesNotContain(Minio.SECRET));
    }

    private static String createCatalog(String prefix, Map<String, String> options) {
        return "CREATE CATALOG s WITH ('type' = 'mullion', 'warehouse' = 's3://bucket/%s', %s)"
                .formatted(
                        prefix,
                        options.entrySet().stream()
                                .map(
                                        option ->
                                                "'%s' = '%s'"
                                                        .formatted(
                                                                option.getKey(), option.getValue()))
                                .collect(Collectors.joining(", ")));
    }

    /** A process that finds the server by its environment. */
    private final class Child implements AutoCloseable {
        private final Path output = Files.createTempFile(folder, "child", ".txt");
        private final Process process;

        Child(Class<?> main, String... arguments) throws IOException {
            List<String> words =
                    new ArrayList<>(
                            List.of(
                                    Path.of(System.getProperty("java.home"), "bin", "java")
                                            .toString(),
                                    "-XX:TieredStopAtLevel=1",
                                    "-XX:+UseSerialGC",
                                    "-Xmx1g",
                                    "--add-opens=java.base/java.util=ALL-UNNAMED",
                                    "--add-opens=java.base/java.lang=ALL-UNNAMED",
                                    "-cp",
                                    System.getProperty("java.class.path"),
                                    main.getName()));
            words.addAll(List.of(arguments));
            ProcessBuilder command =
                    new ProcessBuilder(words)
                            .redirectErrorStream(true)
                            .redirectOutput(output.toFile());
            server.configure(command.environment());
            command.environment().put("LC_ALL", "C.UTF-8");
            process = command.start();
        }

        String finish() throws IOException, InterruptedException {
            assertThat(process.waitFor(3, TimeUnit.MINUTES)).isTrue();
            String text = Files.readString(output);
            assertThat(process.exitValue()).as(text).isZero();
            return text;
        }

        @Override
        public void close() {
            process.destroyForcibly().onExit().join();
        }
    }
}
