package dev.mullion.cli.routine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.cli.Session;
import dev.mullion.cli.cluster.Cluster;
import dev.mullion.connector.broker.KafkaBroker;
import dev.mullion.sql.access.Secrets;
import dev.mullion.store.account.Accounts;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may do what to a job, and where its secrets go. */
class RoutineAccessTest {
    private static final String LOGIN =
            "'property.security.protocol'='SASL_PLAINTEXT', 'property.sasl.mechanism'='PLAIN', ";
    private static final String JAAS =
            "'property.sasl.jaas.config'='org.apache.kafka.common.security.plain.PlainLoginModule %s'";

    private static Path warehouse;
    private static LocalLoads loads;
    private static Session writer;
    private static Session reader;
    private static Session stranger;

    @BeforeAll
    static void start(@TempDir Path folder) {
        warehouse = folder;
        loads = new LocalLoads(folder);
        loads.prepare("t", "(k INT)", "1");
        writer = user("writer", "SELECT, INSERT ON `default`.t");
        reader = user("reader", "SELECT ON `default`.t");
        stranger = user("stranger", "SELECT, INSERT ON `default`.other");
    }

    @AfterAll
    static void stop() {
        Stream.of(writer, reader, stranger).forEach(Session::close);
        loads.close();
    }

    @Test
    void logsInAndKeepsThePassword() throws IOException {
        String wrong = "made-up \"wrong\" one";
        assertThat(
                        writer.execute(
                                        create(
                                                "secured",
                                                LOGIN
                                                        + "'property.sasl.username'='loader', 'property.sasl.password'='"
                                                        + wrong
                                                        + "'"))
                                .warnings()
                                .toString())
                .contains("Authentication failed")
                .doesNotContain("made-up");
        loads.await("secured", "ReasonOfStateChanged", "Authentication failed");
        writer.execute(
                "ALTER ROUTINE LOAD FOR secured FROM KAFKA ('property.sasl.password'='%s')"
                        .formatted(KafkaBroker.PASSWORD));
        loads.awaitRows("secured", 1);
        for (String show : List.of("SHOW ROUTINE LOAD FOR", "SHOW CREATE ROUTINE LOAD FOR")) {
            assertThat(loads.rows(show + " secured").toString())
                    .containsPattern("sasl.password\" ?[:=] ?\"\\*{6}\"")
                    .doesNotContain("made-up");
        }
        List<Path> holders;
        try (Stream<Path> files = Files.walk(warehouse)) {
            // To open a lock file would end this process's locks on it.
            holders =
                    files.filter(file -> file.toFile().isFile() && file.toFile().length() > 0)
                            .filter(RoutineAccessTest::holdsPassword)
                            .toList();
        }
        assertThat(holders).isNotEmpty();
        for (Path file : holders) {
            assertThat(
                            PosixFilePermissions.toString(
                                    Files.getPosixFilePermissions(file.getParent())))
                    .isEqualTo("rwx------");
        }
        writer.execute("STOP ROUTINE LOAD FOR secured");
        assertThat(loads.shown("secured", "CustomProperties")).isEqualTo("{}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'property.sasl.jaas.config'='module required made-up'",
                "'property.sasl.jaas.config'='module made-up;'",
                "'property.sasl.password' 'made-up'",
                "'property.sasl.password'='a' made-up",
                "'property.sasl.password='made-up'",
                "'property.group.id'='a, 'property.sasl.password'='made-up'",
                "'property.ssl.key.password'='made-up', 'property.ssl.key.password'='made-up'",
                "'property.sasl.password'='made-up'",
            })
    void errorsQuoteNoSecret(String properties) {
        String sql = create("mistyped", properties);
        assertThatThrownBy(() -> loads.run(sql)).message().doesNotContain("made");
        assertThat(Secrets.hide(sql)).endsWith("<secret>").doesNotContain("made");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'property.interceptor.classes'='a.B'",
                "'property.config.providers'='file'",
                "'property.ssl.truststore.location'='trusted.jks'",
                "'property.ssl.keystore.type'='PKCS11'",
                "'property.sasl.login.callback.handler.class'='a.B'",
                "'property.security.protocol'='sasl_ssl'",
                LOGIN + "'property.sasl.jaas.config'='a.B required;'",
                "'property.sasl.mechanisms'='OAUTHBEARER', 'property.sasl.username'='a', 'property.sasl.password'='b'",
            })
    void classesAndFilesAreForAdministrators(String properties) {
        assertThatThrownBy(() -> writer.execute(create("refused", properties)))
                .hasMessageContaining("only an administrator can");
    }

    @Test
    void controlFollowsTheTable() {
        String login =
                LOGIN
                        + JAAS.formatted(
                                "required username=\"loader\" password=\""
                                        + KafkaBroker.PASSWORD
                                        + "\";");
        assertDenied(reader, create("readers", login), "needs GRANT INSERT");
        assertThat(
                        loads.run(
                                        create(
                                                "roots",
                                                login
                                                        + ", 'kafka_partitions'='0', 'kafka_offsets'='1'"))
                                .warnings())
                .isEmpty();
        assertThat(reader.execute("SHOW ROUTINE LOAD FOR roots").rows()).hasSize(1);
        assertDenied(reader, "PAUSE ROUTINE LOAD FOR roots", "needs GRANT INSERT");
        assertDenied(reader, "SHOW ROUTINE LOAD ERRORS FOR roots", "needs GRANT INSERT");
        reader.execute("PAUSE ALL ROUTINE LOAD");
        assertThat(loads.shown("roots", "State")).isNotEqualTo("PAUSED");
        assertThat(stranger.execute("SHOW ALL ROUTINE LOAD").rows()).isEmpty();
        assertDenied(stranger, "STOP ROUTINE LOAD FOR roots", "There is no Routine Load named");

        writer.execute("PAUSE ROUTINE LOAD FOR roots");
        assertThat(loads.shown("roots", "ReasonOfStateChanged")).contains("'writer'@'%' paused");
        assertDenied(
                writer,
                "ALTER ROUTINE LOAD FOR roots FROM KAFKA ('kafka_broker_list'='%s')"
                        .formatted(loads.kafka.address()),
                "only an administrator can alter");
        writer.execute("STOP ROUTINE LOAD FOR roots");
    }

    @Test
    void aPauseQuotesFieldsOnlyToThoseWhoSeeErrors() {
        loads.prepare("bad", "(k INT)", "private: text");
        loads.create("bad", "", "");
        loads.await("bad", "ReasonOfStateChanged", "offset 0: ");
        assertThat(loads.shown("bad", "ReasonOfStateChanged")).contains("private");
        for (String privilege : List.of("SELECT", "INSERT")) {
            try (Session half = user("only_" + privilege, privilege + " ON `default`.bad")) {
                assertThat(half.execute("SHOW ROUTINE LOAD FOR bad").rows().toString())
                        .contains("At partition 0, offset 0. The good rows")
                        .doesNotContain("private");
            }
        }
    }

    private static String create(String job, String properties) {
        return """
        CREATE ROUTINE LOAD %s ON t FROM KAFKA ('kafka_broker_list'='%s', 'kafka_topic'='%s',
        'property.kafka_default_offsets'='OFFSET_BEGINNING', %s)"""
                .formatted(job, loads.kafka.saslAddress(), loads.topic("t"), properties);
    }

    private static Session user(String name, String grant) {
        loads.run("CREATE USER " + name + " IDENTIFIED BY 'any'");
        loads.run("GRANT " + grant + " TO " + name);
        Session session = new Session(loads.warehouse, Cluster.EMBEDDED);
        session.runAs(
                new Accounts(loads.warehouse)
                        .logIn(name, InetAddress.getLoopbackAddress(), password -> true)
                        .orElseThrow());
        return session;
    }

    private static boolean holdsPassword(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1)
                    .contains("made-up");
        } catch (IOException removedMeanwhile) {
            return false;
        }
    }

    private static void assertDenied(Session user, String sql, String message) {
        assertThatThrownBy(() -> user.execute(sql)).hasMessageContaining(message);
    }
}
