package dev.mullion.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.gateway.api.endpoint.SqlGatewayEndpointFactoryUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Any packet gets an answer or an error, never a fault. {@code -Dfuzz.seed} and {@code
 * -Dfuzz.scale} vary it.
 */
class PacketFuzzTest {
    private static final int SCALE = Integer.getInteger("fuzz.scale", 1);
    private static final String FAULT = "(?s).*(fault of its own|java\\.\\w+\\.|out of memory).*";
    private static final String QUIT = "\1";
    private static final String FIRST_STATEMENT = "\1\0\0\0";
    private static final String EDGES = "\0\1\2\4\7\13\177\200\373\374\375\376\377";
    private static final String TYPES =
            "\0\1\2\3\4\5\6\7\10\11\12\13\14\15\17\20\365\366\374\375\376\377";

    private static final List<String> COMMANDS =
            List.of(
                    "\2default",
                    "\3SELECT '\377', _binary'a'; SELECT 2",
                    "\4t\0",
                    "\11",
                    "\26SELECT ?",
                    "\30" + FIRST_STATEMENT + "\0\0abc",
                    "\32" + FIRST_STATEMENT,
                    "\33\0\0",
                    "\34" + FIRST_STATEMENT + "\1\0\0\0");

    private final Random random = new Random(Long.getLong("fuzz.seed", 1));
    private MySqlEndpoint endpoint;
    private String password;

    @BeforeEach
    void start(@TempDir Path warehouse) throws Exception {
        Configuration gateway =
                Configuration.fromMap(
                        Map.of(
                                "sql-gateway.endpoint.type", "mysql",
                                "sql-gateway.endpoint.mysql.warehouse", warehouse.toString(),
                                "sql-gateway.endpoint.mysql.port", "0"));
        endpoint =
                (MySqlEndpoint)
                        SqlGatewayEndpointFactoryUtils.createSqlGatewayEndpoint(null, gateway)
                                .get(0);
        endpoint.start();
        password = Files.readString(Path.of(endpoint.passwordFile().orElseThrow())).strip();
    }

    @AfterEach
    void stop() throws Exception {
        endpoint.stop();
    }

    @Test
    void logins() throws IOException {
        for (int round = 0; round < 100 * SCALE; round++) {
            try (RawClient client = new RawClient(endpoint.address().getPort())) {
                String proof = "\24" + "x".repeat(20);
                String login =
                        mutated(
                                "\210\202\50\0"
                                        + "\0".repeat(28)
                                        + "root\0"
                                        + proof
                                        + "db\0mysql_native_password\0");
                client.send(1, login);
                client.sendNoMore();
                assertThat(client.readToEnd())
                        .as(login)
                        .doesNotMatch(FAULT)
                        .doesNotContain("\7\0\0\2\0");
            }
        }
    }

    @Test
    void commands() throws Exception {
        int results = 0;
        for (int round = 0; round < 10 * SCALE; round++) {
            try (RawClient client = new RawClient(endpoint.address().getPort())) {
                assertThat(client.logIn(password)).isEqualTo("OK");
                client.send(0, "\26SELECT ? AS bound");
                for (int command = 0; command < 40; command++) {
                    client.send(0, random.nextBoolean() ? execution() : mutatedCommand());
                }
                client.send(0, "\3SELECT 'still here'");
                client.send(0, QUIT);
                String answers = client.readToEnd();
                assertThat(answers).doesNotMatch(FAULT).contains("still here");
                results += answers.split("bound", -1).length;
            }
        }
        assertThat(results).isGreaterThan(50 * SCALE);
    }

    private String execution() {
        String value = bytes(random.nextInt(14));
        return "\27"
                + FIRST_STATEMENT
                + any("\0\1")
                + "\1\0\0\0\0\1"
                + any(TYPES)
                + any("\0\200")
                + (char) value.length()
                + value;
    }

    private String mutatedCommand() {
        String command = COMMANDS.get(random.nextInt(COMMANDS.size()));
        return command.charAt(0) + mutated(command.substring(1));
    }

    private String mutated(String packet) {
        int at = random.nextInt(packet.length() + 1);
        int rest =
                random.nextInt(4) == 0
                        ? packet.length()
                        : Math.min(packet.length(), at + random.nextInt(3));
        return packet.substring(0, at) + bytes(random.nextInt(3)) + packet.substring(rest);
    }

    private String bytes(int count) {
        StringBuilder bytes = new StringBuilder();
        while (bytes.length() < count) {
            bytes.append(random.nextInt(4) == 0 ? (char) random.nextInt(256) : any(EDGES + "1e."));
        }
        return bytes.toString();
    }

    private char any(String choices) {
        return choices.charAt(random.nextInt(choices.length()));
    }
}
