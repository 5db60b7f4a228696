package dev.mullion.cli.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.cli.Main;
import dev.mullion.cli.Session;
import dev.mullion.store.Warehouse;
import dev.mullion.store.definition.TableName;
import dev.mullion.store.table.Table;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a stream means to those around it: its reader, other queries and clean-up. */
@Timeout(120)
class StreamOutputTest {
    @TempDir Path warehouse;

    @Test
    void jsonGrowsAndStaysValidWhenTheProcessIsStopped() throws Exception {
        try (Session writer = Session.open(warehouse)) {
            writer.execute("CREATE TABLE t (k INT, v STRING) UNIQUE KEY (k)");
            Process process =
                    new ProcessBuilder(
                                    Path.of(System.getProperty("java.home"), "bin", "java")
                                            .toString(),
                                    "-Xmx600m",
                                    "-XX:TieredStopAtLevel=1",
                                    "-cp",
                                    System.getProperty("java.class.path"),
                                    Main.class.getName(),
                                    "sql",
                                    "--warehouse",
                                    warehouse.toString(),
                                    "--format",
                                    "json",
                                    "--force",
                                    "-e",
                                    Follower.STREAMING + "; SELECT * FROM t; DROP TABLE t")
                            .redirectError(ProcessBuilder.Redirect.DISCARD)
                            .start();
            try (BufferedReader out = process.inputReader()) {
                assertThat(out.readLine()).startsWith("{\"affected\":0");
                expect(out, "{\"columns\":[\"op\",\"k\",\"v\"],\"rows\":[");
                writer.execute("INSERT INTO t VALUES (1, 'a')");
                expect(out, "[\"+I\",1,\"a\"]");
                writer.execute("DELETE FROM t WHERE k = 1");
                expect(out, ",[\"-D\",1,\"a\"]");
                process.toHandle().destroy();
                assertThat(out.lines())
                        .containsExactly("],\"error\":\"The statement was cancelled.\"}");
                assertThat(process.waitFor()).isNotZero();
            } finally {
                process.destroyForcibly();
            }
            assertThat(writer.execute("SHOW TABLES").rows()).hasSize(1);
        }
    }

    @Test
    void streamsThatNobodyReadsHoldUpNoQuery() {
        try (Session first = Session.open(warehouse);
                Session second = Session.open(warehouse);
                Session batch = Session.open(warehouse)) {
            for (Session session : List.of(first, second)) {
                session.execute(Follower.STREAMING);
                assertThat(
                                session.stream(
                                                "SELECT number, count(*) FROM numbers('number' = '100000000000') GROUP BY 1")
                                        .next())
                        .isNotNull();
            }
            assertThat(
                            batch.execute(
                                            "SELECT count(DISTINCT number % 1000) FROM numbers('number' = '1000000')")
                                    .rows())
                    .containsExactly(List.of(1000L));
        }
    }

    @Test
    void aReaderHoldsJustTheHistoryThatItHasNotRead() throws Exception {
        try (Session writer = Session.open(warehouse)) {
            writer.execute("CREATE TABLE t (k INT)");
            try (Follower stream = new Follower(warehouse, "SELECT * FROM t")) {
                for (int k = 0; k < 30; k++) {
                    writer.execute("INSERT INTO t VALUES (" + k + ")");
                }
                assertThat(new HashSet<>(stream.next(30))).hasSize(30);
                Table table =
                        Warehouse.open(warehouse.toString()).table(new TableName("default", "t"));
                while (table.leases().oldestNeeded(99) < 30) {
                    Thread.sleep(50);
                }
                assertThat(table.leases().inUse()).isTrue();
            }
        }
    }

    private static void expect(Reader out, String text) throws IOException {
        StringBuilder read = new StringBuilder();
        while (read.length() < text.length()) {
            read.append((char) out.read());
        }
        assertThat(read).hasToString(text);
    }
}
