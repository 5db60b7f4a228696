package dev.mullion.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The {@code mysqld} on the PATH, run on loopback with an empty database. */
final class MySqlServer implements AutoCloseable {
    private static final int MAX_ATTEMPTS = 600;

    private final Path folder;
    private final Process server;
    private final Connection connection;

    MySqlServer(Path folder) throws Exception {
        this.folder = folder;
        if (start("--initialize-insecure").waitFor() != 0) {
            throw failure();
        }
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        server = start("--bind-address=127.0.0.1", "--port=" + port, "--mysqlx=OFF");
        try {
            connection = connect(port);
        } catch (Exception unreachable) {
            server.destroyForcibly();
            throw unreachable;
        }
    }

    /** The rows as text, or none if the statement is no query. */
    List<List<String>> execute(String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
            while (result != null && result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(String.valueOf(result.getString(column)));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    @Override
    public void close() throws SQLException {
        try {
            connection.close();
        } finally {
            server.destroyForcibly().onExit().join();
        }
    }

    private Process start(String... options) throws IOException {
        List<String> command =
                new ArrayList<>(
                        List.of(
                                "mysqld",
                                "--no-defaults",
                                "--user=" + System.getProperty("user.name"),
                                "--datadir=" + folder.resolve("data"),
                                "--socket=" + folder.resolve("socket"),
                                "--skip-log-bin",
                                "--performance-schema=OFF",
                                "--innodb-redo-log-capacity=8M",
                                "--innodb-doublewrite=OFF",
                                "--innodb-flush-method=nosync"));
        command.addAll(List.of(options));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    private Connection connect(int port) throws Exception {
        String url =
                "jdbc:mysql://127.0.0.1:%d/test?user=root&createDatabaseIfNotExist=true&sslMode=DISABLED"
                        .formatted(port);
        for (int attempt = 0; attempt < MAX_ATTEMPTS && server.isAlive(); attempt++) {
            try {
                return DriverManager.getConnection(url);
            } catch (SQLException notYet) {
                Thread.sleep(100);
            }
        }
        throw failure();
    }

    private IOException failure() throws IOException {
        return new IOException("mysqld did not start: " + Files.readString(folder.resolve("log")));
    }
}
