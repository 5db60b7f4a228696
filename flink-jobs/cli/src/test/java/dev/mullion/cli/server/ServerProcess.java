package dev.mullion.cli.server;

import dev.mullion.cli.Main;
import dev.mullion.store.account.Accounts;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@code mullion server} as a process of its own, on a free loopback port. */
final class ServerProcess implements AutoCloseable {
    static final String PASSWORD = "sesame; 'open'";
    static final Path TOUR = Path.of("../../sql/examples/tour.sql");

    final Process process;
    final int port;

    /** What it prints once it is listening. */
    final CompletableFuture<List<String>> laterOutput;

    ServerProcess(Path folder, String... options) throws IOException {
        this(folder, 1200, options);
    }

    ServerProcess(Path folder, int heapMegabytes, String... options) throws IOException {
        List<String> command =
                new ArrayList<>(
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                                "-Xmx" + heapMegabytes + "m",
                                "-Xss8m",
                                "-XX:+UseParallelGC",
                                "-XX:TieredStopAtLevel=1",
                                "-ea",
                                "-Djava.io.tmpdir=" + folder,
                                "-Duser.timezone=UTC",
                                "-Dfile.encoding=UTF-8",
                                "--add-opens=java.base/java.util=ALL-UNNAMED",
                                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                                "-cp",
                                System.getProperty("java.class.path"),
                                Main.class.getName(),
                                "server",
                                "--port",
                                "0",
                                "--warehouse",
                                folder.resolve("warehouse").toString()));
        command.addAll(List.of(options));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("LC_ALL", "C.UTF-8");
        builder.environment().put(Accounts.ROOT_PASSWORD_VARIABLE, PASSWORD);
        process = builder.start();
        BufferedReader output = process.inputReader();
        String line = String.valueOf(output.readLine());
        if (!line.startsWith("Listening on 127.0.0.1:")) {
            close();
            throw new IOException(line);
        }
        port = Integer.parseInt(line.substring(line.indexOf(':') + 1));
        laterOutput =
                CompletableFuture.supplyAsync(
                        () -> output.lines().toList(), work -> new Thread(work).start());
    }

    /**
     * @param client a driver and its options, as in {@code mysql?sslMode=DISABLED}
     */
    Connection connect(String client) throws SQLException {
        return connect(client, "root", PASSWORD);
    }

    Connection connect(String client, String user, String password) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:" + client.replaceFirst("^\\w+", "$0://127.0.0.1:" + port), user, password);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
