package dev.mullion.cli.server;

import static dev.mullion.cli.server.Jdbc.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.gateway.api.endpoint.SqlGatewayEndpointFactoryUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GatewayEndpointTest {
    @Test
    void flinkFindsTheEndpointByItsSettings(@TempDir Path warehouse) throws Exception {
        Configuration gateway =
                Configuration.fromMap(
                        Map.of(
                                "sql-gateway.endpoint.type", "mysql",
                                "sql-gateway.endpoint.mysql.warehouse", warehouse.toString(),
                                "sql-gateway.endpoint.mysql.port", "0",
                                "sql-gateway.endpoint.mysql.idle-timeout", "2 min"));
        var endpoint =
                (MySqlEndpoint)
                        SqlGatewayEndpointFactoryUtils.createSqlGatewayEndpoint(null, gateway)
                                .get(0);
        endpoint.start();
        String password = Files.readString(Path.of(endpoint.passwordFile().orElseThrow())).strip();
        try (Connection connection =
                DriverManager.getConnection(
                        "jdbc:mariadb://127.0.0.1:" + endpoint.address().getPort(),
                        "root",
                        password)) {
            assertThat(rows(connection, "SELECT @@wait_timeout")).containsExactly("120");
        } finally {
            endpoint.stop();
        }
    }
}
