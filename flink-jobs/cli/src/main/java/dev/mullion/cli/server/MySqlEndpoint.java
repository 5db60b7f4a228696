package dev.mullion.cli.server;

import dev.mullion.cli.cluster.Cluster;
import dev.mullion.cli.cluster.SessionEnvironment;
import dev.mullion.cli.server.wire.ErrorCode;
import dev.mullion.cli.server.wire.Link;
import dev.mullion.cli.server.wire.Wire;
import dev.mullion.columnar.UserError;
import dev.mullion.sql.routine.RoutineRunner;
import dev.mullion.store.Warehouse;
import dev.mullion.store.account.Accounts;
import dev.mullion.store.io.Daemons;
import dev.mullion.store.lease.Lease;
import dev.mullion.store.upkeep.Caretaker;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.gateway.api.endpoint.SqlGatewayEndpoint;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves a warehouse over the MySQL protocol, with a thread and a session for each connection. It
 * does not use the gateway's own sessions, which know no accounts and are polled for their rows.
 */
public final class MySqlEndpoint implements SqlGatewayEndpoint {
    private static final Logger LOG = LoggerFactory.getLogger(MySqlEndpoint.class);
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(250);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(20);
    private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration COMPACTION_TIMEOUT = Duration.ofSeconds(10);

    private final Warehouse warehouse;
    private final Server server;
    private final Cluster cluster;
    private final ExecutorService threads =
            Executors.newCachedThreadPool(
                    new ExecutorThreadFactory(
                            "mullion-connection",
                            (thread, failure) -> {
                                LOG.error("A connection failed: {}", failure.toString());
                                LOG.debug("The cause:", failure);
                            }));
    private final ScheduledExecutorService watch = Daemons.scheduler("mullion-connection-watch");
    private final Thread acceptor = new Thread(this::accept, "mullion-accept");
    private final ServerSocket listener;
    private @Nullable String passwordFile;
    private Lease caretaker = Lease.NONE;
    private Lease routineLoads = Lease.NONE;

    public MySqlEndpoint(ReadableConfig options, Cluster cluster) {
        MySqlOptions.check(options);
        this.cluster = cluster;
        warehouse = Warehouse.open(options.get(MySqlOptions.WAREHOUSE));
        server = new Server(options, warehouse, cluster);
        String host = options.get(MySqlOptions.BIND);
        int port = options.get(MySqlOptions.PORT);
        try {
            listener = new ServerSocket();
            listener.bind(
                    new InetSocketAddress(host, port), options.get(MySqlOptions.MAX_CONNECTIONS));
        } catch (IOException e) {
            throw new UserError(
                    "Cannot listen on %s:%d: %s. Choose another address or port."
                            .formatted(host, port, e.getMessage()),
                    e);
        }
    }

    @Override
    public void start() {
        passwordFile =
                server.accounts
                        .ensureRoot(System.getenv(Accounts.ROOT_PASSWORD_VARIABLE))
                        .orElse(null);
        passwordFile().ifPresent(file -> LOG.info("Root's password is in {}.", file));
        caretaker = Caretaker.start(warehouse);
        routineLoads =
                RoutineRunner.ofServer(warehouse, () -> new SessionEnvironment(cluster))::close;
        var unused =
                watch.scheduleWithFixedDelay(
                        () -> server.connections().forEach(connection -> connection.watch(threads)),
                        0,
                        WATCH_INTERVAL.toMillis(),
                        TimeUnit.MILLISECONDS);
        acceptor.start();
        LOG.info("Listening on {}", address());
    }

    /**
     * Lets running statements finish for a while, cancels the rest, and waits briefly for
     * compaction.
     */
    @Override
    public void stop() throws IOException, InterruptedException {
        listener.close();
        acceptor.join();
        routineLoads.close();
        server.connections().forEach(Connection::finish);
        awaitConnections(server.options.get(MySqlOptions.STOP_TIMEOUT));
        server.connections().forEach(Connection::cancel);
        awaitConnections(CANCEL_TIMEOUT);
        server.connections().forEach(Connection::disconnect);
        watch.shutdownNow();
        // A merge that is cut short has committed nothing.
        threads.execute(caretaker::close);
        threads.shutdown();
        threads.awaitTermination(COMPACTION_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) listener.getLocalSocketAddress();
    }

    /** The file with root's password, if that was generated. */
    public Optional<String> passwordFile() {
        return Optional.ofNullable(passwordFile);
    }

    private void accept() {
        while (!listener.isClosed()) {
            Socket socket = null;
            try {
                socket = listener.accept();
                admit(new Wire(new Link(socket)));
            } catch (IOException | OutOfMemoryError failure) {
                // The process may have run out of files or threads for the moment.
                LOG.debug("Could not take a connection.", failure);
                IOUtils.closeQuietly(socket);
                LockSupport.parkNanos(POLL_INTERVAL.toNanos());
            }
        }
    }

    private void admit(Wire wire) throws IOException {
        int most = server.options.get(MySqlOptions.MAX_CONNECTIONS);
        if (server.connections().size() >= most) {
            wire.send(
                    ErrorCode.TOO_MANY_CONNECTIONS.packet(
                            "Too many connections: the server takes " + most + "."));
            wire.link().close();
            return;
        }
        Connection connection = new Connection(server, wire);
        server.add(connection);
        try {
            threads.execute(connection::serve);
        } catch (OutOfMemoryError noThread) {
            server.remove(connection);
            throw noThread;
        }
    }

    private void awaitConnections(Duration limit) throws InterruptedException {
        long start = System.nanoTime();
        while (!server.connections().isEmpty() && System.nanoTime() - start < limit.toNanos()) {
            Thread.sleep(POLL_INTERVAL.toMillis());
        }
    }
}
