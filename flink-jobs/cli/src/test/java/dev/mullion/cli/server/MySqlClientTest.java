package dev.mullion.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** MariaDB's command-line client, or the one that {@code -Dmysql.client} names. */
@Tag("programs")
@ExtendWith(SharedServer.class)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MySqlClientTest {
    @TempDir Path folder;

    @Test
    void runsTheTourLoadsAndBrowses(ServerProcess server) throws Exception {
        Path file = Files.writeString(folder.resolve("shops.csv"), "Café,Faro\n");
        String script =
                Files.readString(ServerProcess.TOUR)
                        + "LOAD DATA LOCAL INFILE '%s' INTO TABLE shops FIELDS TERMINATED BY ',';\n"
                                .formatted(file)
                        + "SELECT * FROM shops WHERE city = 'Faro'; SHOW FULL TABLES LIKE 'sha%';\nstatus\n";

        assertThat(run(server, script, 0, "--password=" + ServerProcess.PASSWORD, "--local-infile"))
                .containsSubsequence(
                        "Porto\t3\t490.00",
                        "Station\t50.5",
                        "home\t3\t2",
                        "jam\t1",
                        "Café\tFaro",
                        "shares\tVIEW",
                        "Current database:\tmullion_tour",
                        "Uptime")
                .doesNotContain("ERROR");
    }

    @Test
    void logsInWithTheOtherMethodToo(ServerProcess server) throws Exception {
        String method = "--default-auth=caching_sha2_password";
        assertThat(run(server, "SELECT 6 * 7", 0, method, "--password=" + ServerProcess.PASSWORD))
                .contains("42");
        assertThat(run(server, "SELECT 6 * 7", 1, method, "--password=guess"))
                .contains("ERROR 1045 (28000)")
                .doesNotContain("42");
    }

    private String run(ServerProcess server, String script, int status, String... options)
            throws Exception {
        List<String> command =
                new ArrayList<>(
                        List.of(
                                System.getProperty("mysql.client", "mariadb"),
                                "--no-defaults",
                                "--host=127.0.0.1",
                                "--port=" + server.port,
                                "--user=root",
                                "--batch"));
        command.addAll(List.of(options));
        Path input = Files.writeString(folder.resolve("script.sql"), script);
        Process client =
                new ProcessBuilder(command)
                        .redirectInput(input.toFile())
                        .redirectErrorStream(true)
                        .start();
        String output = new String(client.getInputStream().readAllBytes(), UTF_8);
        assertThat(client.waitFor()).as(output).isEqualTo(status);
        return output;
    }
}
