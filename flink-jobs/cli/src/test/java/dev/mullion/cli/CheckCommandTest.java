package dev.mullion.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.store.Warehouse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
    private static final Pattern REMEDY = Pattern.compile("(?:run|with) ([A-Z].*?),? and ");

    @TempDir Path warehouse;

    private record Run(int status, String text) {}

    @Test
    void everyDamagedFileIsNamedWithARemedyThatWorks() throws IOException {
        try (Session session = Session.open(warehouse)) {
            session.execute(
                    "CREATE TABLE `a b` (k INT, v INT) PARTITION BY LIST (k) (PARTITION p VALUES IN (1), PARTITION q VALUES IN (2)) ROLLUP (r (v))");
            session.execute(
                    "CREATE MATERIALIZED VIEW m AS SELECT k + 1 AS next, sum(v) FROM `a b` GROUP BY k + 1");
            session.execute("INSERT INTO `a b` VALUES (1, 10), (2, 20)");
            session.execute("CREATE TABLE sound (k INT)");
            assertThat(check())
                    .isEqualTo(
                            new Run(
                                    0,
                                    """
                                    The catalog, accounts and settings: ok
                                    default.a b: ok (6 data files, 6 stored rows)
                                    default.sound: ok
                                    No damage found.
                                    """));
            List<Path> files =
                    List.of(
                            file("_index=0/_partition=0"),
                            file("_index=1/_partition=1"),
                            file("_index=2/_partition=1"));
            Files.writeString(files.get(0), "garbage");
            Files.delete(files.get(1));
            Files.write(files.get(2), new byte[0]);

            assertThatThrownBy(() -> session.execute("SELECT * FROM `a b`"))
                    .hasMessageStartingWith(files.get(0) + " is missing or damaged");
            Run damaged = check();
            assertThat(damaged.status()).isOne();
            assertThat(damaged.text())
                    .contains(files.stream().map(Path::toString).toList())
                    .contains("default.a b: DAMAGED", "(No such file or directory)")
                    .endsWith("3 problems found.\n");
            assertThat(check("sound"))
                    .isEqualTo(new Run(0, "default.sound: ok\nNo damage found.\n"));

            for (Matcher remedy = REMEDY.matcher(damaged.text()); remedy.find(); ) {
                session.execute(remedy.group(1));
            }
            assertThat(check("default.`a b`").status()).isZero();
            assertThat(session.execute("SELECT * FROM `a b`").rows())
                    .containsExactly(List.of(2, 20));
        }
    }

    @Test
    void whatIsNotThereIsNotSound() {
        assertThat(check().status()).isOne();
        assertThat(check().text()).startsWith("ERROR: There is no warehouse at " + warehouse);
        Warehouse.open(warehouse.toString()).createDatabase("d");

        assertThat(check("d.t"))
                .isEqualTo(
                        new Run(
                                1,
                                "ERROR: Unknown table 'd.t'. SHOW TABLES lists those that exist.\n"));
    }

    private Path file(String folders) throws IOException {
        try (Stream<Path> all = Files.walk(warehouse)) {
            return all.filter(file -> file.toString().matches(".*/" + folders + "/.*parquet"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    private Run check(String... tables) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        String[] arguments =
                Stream.concat(Stream.of("check", "--warehouse=" + warehouse), Stream.of(tables))
                        .toArray(String[]::new);
        int status = Main.run(arguments, InputStream.nullInputStream(), text, text, false);
        return new Run(status, text.toString(UTF_8));
    }
}
