package dev.mullion.cli.server;

import static dev.mullion.cli.server.Jdbc.ENDLESS;
import static dev.mullion.cli.server.Jdbc.assertFails;
import static dev.mullion.cli.server.Jdbc.await;
import static dev.mullion.cli.server.Jdbc.awaitRunning;
import static dev.mullion.cli.server.Jdbc.inBackground;
import static dev.mullion.cli.server.Jdbc.rows;
import static dev.mullion.cli.server.Jdbc.run;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.cli.Session;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.flink.shaded.netty4.io.netty.handler.ssl.util.SelfSignedCertificate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The server's limits, its ports and its end. */
@ExtendWith(SharedServer.class)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GuardsTest {
    @Test
    void malformedPacketsGetErrors(ServerProcess server) throws Exception {
        for (String[] attempt :
                new String[][] {
                    {"", "1835"},
                    {"\0".repeat(40), "1043"},
                    {"\0\202\0\0" + "\0".repeat(28) + "root\0\77ab", "1835"},
                    {"x".repeat(70_000), "1153"}
                }) {
            try (RawClient client = new RawClient(server.port)) {
                client.send(1, attempt[0]);
                assertThat(List.of(client.answer(), client.answer()))
                        .containsExactly(attempt[1], RawClient.CLOSED);
            }
        }
        try (RawClient client = new RawClient(server.port)) {
            assertThat(client.logIn(ServerProcess.PASSWORD)).isEqualTo("OK");
            assertThat(client.ask("")).isEqualTo("1047");
            assertThat(client.ask("\3 ")).isEqualTo("1065");
            assertThat(client.ask("\3/*!40101 SET NAMES utf8 */")).isEqualTo("OK");
            assertThat(client.ask("\3SELECT \377")).isEqualTo("1300");
            assertThat(client.ask("\3SELECT 1" + ",1".repeat(2_000_000))).isEqualTo("1041");
            assertThat(client.ask("\27\1")).isEqualTo("1835");
            assertThat(client.ask("\27\11\0\0\0")).isEqualTo("1243");
            assertThat(client.ask("\26SET @a = ?")).isEqualTo("OK");
            client.answer();
            client.answer();
            String execute = "\27\1\0\0\0\0\1\0\0\0\0";
            assertThat(client.ask(execute + "\0")).isEqualTo("1210");
            assertThat(client.ask(execute + "\1\77\0")).isEqualTo("1835");
            assertThat(client.ask(execute + "\1\375\0\376" + "\377".repeat(8))).isEqualTo("1835");
            assertThat(client.ask(execute + "\1\366\0\0131e999999999")).isEqualTo("1210");
            assertThat(client.ask(execute + "\1\12\0\0")).isEqualTo("1210");
            client.send(0, "\30\1\0\0\0\5\0data");
            assertThat(client.ask(execute + "\1\1\0\1")).isEqualTo("1210");
            assertThat(client.ask(execute + "\1\10\200" + "\377".repeat(8))).isEqualTo("OK");
            assertThat(client.ask("\3SELECT @a")).isEqualTo("\1");
            client.answer();
            client.answer();
            assertThat(client.answer()).isEqualTo("\02418446744073709551615");
            client.answer();
            assertThat(client.ask("\3CREATE TABLE listed (only INT)")).isEqualTo("OK");
            assertThat(client.ask("\4listed\0")).contains("\6listed\4only");
            client.answer();
            client.send(7, "");
            assertThat(List.of(client.answer(), client.answer()))
                    .containsExactly("1156", RawClient.CLOSED);
        }
    }

    @Test
    void halfAFileLoadsNothing(ServerProcess server) throws Exception {
        String load = "LOAD DATA LOCAL INFILE 'f' INTO TABLE halved";
        try (Connection admin = server.connect("mariadb")) {
            run(admin, "CREATE TABLE halved (a INT)");
            try (RawClient client = new RawClient(server.port)) {
                client.logIn(ServerProcess.PASSWORD);
                assertThat(client.ask("\3" + load)).isEqualTo("\373f");
                client.send(2, "1\n2\n");
            }
            awaitRunning(admin, load, 0);
            assertThat(rows(admin, "SELECT * FROM halved")).isEmpty();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void itsOtherPortsAreOnLoopbackAndTakeNoJob(ServerProcess server) throws Exception {
        try (Connection connection = server.connect("mariadb")) {
            run(connection, "SELECT sum(number) FROM numbers('number' = '5')");
        }
        List<String> answers = new ArrayList<>();
        for (String address : listening(server.process.pid())) {
            assertThat(address).matches("(0000000000000000FFFF0000)?0100007F:.*");
            int port = Integer.parseInt(address.substring(address.indexOf(':') + 1), 16);
            if (port != server.port) {
                answers.add(statusLine(port, "POST /jobs"));
                answers.add(statusLine(port, "POST /jars/upload"));
            }
        }
        // The REST endpoint knows no path, and the store of job files hangs up.
        assertThat(answers)
                .containsExactlyInAnyOrder(
                        "HTTP/1.1 404 Not Found", "HTTP/1.1 404 Not Found", "", "");
    }

    private static List<String> listening(long pid) throws IOException {
        Set<String> open = new HashSet<>();
        try (Stream<Path> files = Files.list(Path.of("/proc/" + pid + "/fd"))) {
            for (Path file : files.toList()) {
                try {
                    open.add(Files.readSymbolicLink(file).toString());
                } catch (NoSuchFileException ignored) {
                    // It was closed meanwhile.
                }
            }
        }
        List<String> sockets = new ArrayList<>();
        for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
            sockets.addAll(Files.exists(table) ? Files.readAllLines(table) : List.of());
        }
        return sockets.stream()
                .map(line -> line.trim().split("\\s+"))
                .filter(
                        fields ->
                                fields[3].equals("0A")
                                        && open.contains("socket:[" + fields[9] + "]"))
                .map(fields -> fields[1])
                .toList();
    }

    private static String statusLine(int port, String request) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write(
                            (request
                                            + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{}")
                                    .getBytes(ISO_8859_1));
            return new String(socket.getInputStream().readNBytes(22), ISO_8859_1);
        } catch (SocketException reset) {
            return "";
        }
    }

    @Test
    @SuppressWarnings("deprecation") // As in Tls.
    void keepsItsLimitsAndStopsOnSigterm(@TempDir Path folder) throws Exception {
        SelfSignedCertificate own = SelfSignedCertificate.builder().fqdn("localhost").build();
        String client = "mariadb?sslMode=verify-ca&serverSslCert=" + own.certificate();
        try (ServerProcess server =
                new ServerProcess(
                        folder,
                        "--tls-cert",
                        own.certificate().getPath(),
                        "--tls-key",
                        own.privateKey().getPath(),
                        "--require-tls",
                        "--max-connections",
                        "3",
                        "--max-packet",
                        "64k",
                        "--login-timeout",
                        "3s",
                        "--stop-timeout",
                        "0s")) {
            Connection admin = server.connect(client);
            run(admin, "CREATE TABLE saved (a INT)", "INSERT INTO saved VALUES (1)");
            try (RawClient first = new RawClient(server.port);
                    RawClient second = new RawClient(server.port);
                    RawClient third = new RawClient(server.port)) {
                assertThat(RawClient.summary(third.greeting)).isEqualTo("1040");
                assertThat(first.logIn(ServerProcess.PASSWORD)).isEqualTo("3159");
                assertThat(second.answer()).isEqualTo(RawClient.CLOSED);
            }
            awaitAlone(admin);
            assertThatThrownBy(
                            () ->
                                    run(
                                            server.connect(client),
                                            "SELECT '" + "x".repeat(70_000) + "'"))
                    .hasMessageContaining("max_allowed_packet (65536 bytes)");
            run(server.connect(client), "SET wait_timeout = 1");
            awaitAlone(admin);
            var stalled = server.connect(client).createStatement();
            stalled.execute("SET net_write_timeout = 1");
            stalled.setFetchSize(1);
            stalled.executeQuery("SELECT * FROM numbers('number' = '100000000000000')");
            awaitAlone(admin);

            String load = "INSERT INTO saved " + ENDLESS;
            Future<Long> loading = inBackground(() -> run(server.connect(client), load));
            awaitRunning(admin, load, 1);
            server.process.toHandle().destroy();
            assertFails(loading::get, 1053, "08S01", "shutting down");
            assertThat(server.process.waitFor()).isZero();
            assertThat(server.laterOutput.get()).containsExactly("Stopping...");
        } finally {
            own.delete();
        }
        try (Stream<Path> left = Files.list(folder);
                Session session = Session.open(folder.resolve("warehouse"))) {
            assertThat(left).containsExactly(folder.resolve("warehouse"));
            assertThat(session.execute("SELECT * FROM saved").rows()).containsExactly(List.of(1));
        }
    }

    private static void awaitAlone(Connection admin) throws Exception {
        await(
                () ->
                        rows(admin, "SHOW STATUS LIKE 'Threads_connected'")
                                .equals(List.of("Threads_connected|1")));
    }
}
