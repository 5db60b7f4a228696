package dev.mullion.sql.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs Flink's own SQL client, in a process of its own, with the bundle as its planner. */
class StockSqlClientIT {
    private static final String LOOPBACK_ONLY =
            """
            execution.target: local
            parallelism.default: 2
            jobmanager.rpc.address: 127.0.0.1
            jobmanager.bind-host: 127.0.0.1
            taskmanager.host: 127.0.0.1
            taskmanager.bind-host: 127.0.0.1
            rest.address: 127.0.0.1
            rest.bind-address: 127.0.0.1
            sql-gateway.endpoint.rest.address: 127.0.0.1
            sql-gateway.endpoint.rest.bind-address: 127.0.0.1
            """;

    @TempDir Path folder;

    @Test
    void createsLoadsAndRanksInOurDialect() throws Exception {
        List<String> rows =
                run(
                        List.of("-i", Path.of("init.sql").toAbsolutePath().toString()),
                        """
                CREATE TABLE staff (team VARCHAR(9), name VARCHAR(9), pay INT) DISTRIBUTED BY HASH(team) BUCKETS 2;
                INSERT INTO staff VALUES ("a", "Ann", 30), ("a", "Bo", 25), ("b", "Cy", NULL);
                INSERT INTO staff SELECT "b", concat("n", number), number + 7 FROM numbers("number" = "1");
                CREATE VIEW halves AS SELECT name, pay / 2 AS half FROM staff;
                SELECT name, rank() OVER w AS 'place', lag(pay, 1, 0) OVER w FROM staff
                WINDOW w AS (PARTITION BY team ORDER BY pay DESC) ORDER BY team, place;
                SET 'mullion.dialect' = 'flink';
                SELECT half, 7 / 2 FROM halves WHERE name = 'Bo';
                """);

        assertThat(rows).containsSubsequence("Ann|1|0", "Bo|2|30", "n0|1|0", "Cy|2|7", "12.5|3");
    }

    @Test
    void keepsFlinksSemanticsWithoutOptingIn() throws Exception {
        List<String> rows =
                run(
                        List.of(),
                        """
                SET 'execution.runtime-mode' = 'batch';
                SET 'sql-client.execution.result-mode' = 'tableau';
                SELECT 7 / 2, AVG(x), 'a' || 'b', SUM(x) + 2147483647 FROM (VALUES (1), (2)) AS t (x);
                EXPLAIN SELECT SUM(x) OVER (ORDER BY x) FROM (VALUES (1), (2)) AS t (x);
                """);

        assertThat(rows)
                .contains("3|1|ab|-2147483646")
                .anyMatch(line -> line.contains("OverAggregate("));
    }

    /** The client's output, with the rows of its tables reduced to values between bars. */
    private List<String> run(List<String> options, String script)
            throws IOException, InterruptedException {
        Files.writeString(folder.resolve("config.yaml"), LOOPBACK_ONLY);
        Path output = folder.resolve("output.txt");
        List<String> command =
                new ArrayList<>(
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-XX:TieredStopAtLevel=1",
                                "--add-opens=java.base/java.util=ALL-UNNAMED",
                                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                                "-Duser.home=" + folder,
                                "-cp",
                                System.getProperty("java.class.path"),
                                "org.apache.flink.table.client.SqlClient",
                                "embedded",
                                "-f",
                                Files.writeString(folder.resolve("script.sql"), script)
                                        .toString()));
        command.addAll(options);
        ProcessBuilder builder =
                new ProcessBuilder(command)
                        .directory(folder.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(output.toFile());
        builder.environment().put("FLINK_CONF_DIR", folder.toString());
        Process client = builder.start();
        try {
            assertThat(client.waitFor(2, TimeUnit.MINUTES)).as("the client ended").isTrue();
        } finally {
            client.destroyForcibly();
        }
        assertThat(Files.readString(output)).doesNotContain("[ERROR]", "Exception");
        return Files.readAllLines(output).stream()
                .map(line -> line.replace(" ", "").replaceAll("^\\||\\|$", ""))
                .toList();
    }
}
