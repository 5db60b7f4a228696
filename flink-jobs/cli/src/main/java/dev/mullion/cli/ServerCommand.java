package dev.mullion.cli;

import dev.mullion.cli.cluster.Cluster;
import dev.mullion.cli.server.MySqlEndpoint;
import dev.mullion.cli.server.MySqlOptions;
import dev.mullion.cli.terminal.Streams;
import dev.mullion.columnar.Heap;
import dev.mullion.columnar.UserError;
import dev.mullion.store.Warehouse;
import dev.mullion.store.io.Daemons;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "server",
        sortOptions = false,
        description = "Serve the warehouse to MySQL clients.")
final class ServerCommand implements Callable<Integer> {
    private static final int MAX_JOBS = 64;
    private static final int USUAL_JOBS = 4;
    private static final long LEAST_HEAP_PER_JOB = 256 << 20;

    private final Streams streams;

    @Mixin WarehouseOption warehouse = new WarehouseOption();
    @Mixin ClusterOption cluster = new ClusterOption();

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "Default: 9030. 0 takes any free port.")
    @Nullable String port;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "Where to listen (default: 127.0.0.1).")
    @Nullable String bind;

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description = "A certificate chain in PEM (default: a self-signed one).")
    @Nullable String certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its key in PEM, as PKCS #8.")
    @Nullable String key;

    @Option(names = "--require-tls", description = "Refuse connections without TLS.")
    boolean requireTls;

    @Option(
            names = "--max-jobs",
            paramLabel = "N",
            description =
                    "Jobs that the embedded cluster runs at once (default: 4, or fewer with little memory).")
    int jobs =
            (int)
                    Math.max(
                            2,
                            Math.min(
                                    USUAL_JOBS,
                                    Runtime.getRuntime().maxMemory() / LEAST_HEAP_PER_JOB));

    @Option(names = "--max-connections", paramLabel = "N", description = "Default: 256.")
    @Nullable String connections;

    @Option(
            names = "--max-packet",
            paramLabel = "SIZE",
            description = "The longest statement (default: 16m).")
    @Nullable String packet;

    @Option(names = "--login-timeout", paramLabel = "TIME", description = "Default: 10s.")
    @Nullable String loginTimeout;

    @Option(names = "--idle-timeout", paramLabel = "TIME", description = "Default: 8h.")
    @Nullable String idleTimeout;

    @Option(
            names = "--stop-timeout",
            paramLabel = "TIME",
            description = "How long statements may go on after SIGTERM (default: 10s).")
    @Nullable String stopTimeout;

    ServerCommand(Streams streams) {
        this.streams = streams;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (jobs < 1 || jobs > MAX_JOBS) {
            throw new UserError("Give a max-jobs from 1 to " + MAX_JOBS + ".");
        }
        System.setProperty(Heap.JOBS_PROPERTY, String.valueOf(jobs));
        Configuration options = options();
        Cluster target = cluster.connect();
        MySqlEndpoint endpoint = new MySqlEndpoint(options, target);
        // A shutdown hook would race with the one that removes the running jobs' files.
        CountDownLatch stop = new CountDownLatch(1);
        Signals.register("TERM", stop::countDown);
        Signals.register("INT", stop::countDown);
        endpoint.start();

        endpoint.passwordFile()
                .ifPresent(file -> streams.err().println("Root's password is in " + file));
        InetSocketAddress address = endpoint.address();
        streams.err()
                .printf(
                        "Listening on %s:%s%n",
                        address.getAddress().getHostAddress(), address.getPort());
        Daemons.scheduler("mullion-warm-up").execute(() -> warmUp(target));
        stop.await();
        streams.err().println("Stopping...");

        endpoint.stop();
        return 0;
    }

    /** Loads the planner's classes, for which the first client would otherwise wait. */
    private void warmUp(Cluster target) {
        try (Session session = new Session(Warehouse.open(warehouse.directory), target)) {
            session.execute(
                    target == Cluster.EMBEDDED
                            ? "SELECT sum(number) FROM numbers(\"number\" = \"2\")"
                            : "SELECT 1 + 1");
        }
    }

    private Configuration options() {
        Configuration options =
                new Configuration()
                        .set(MySqlOptions.WAREHOUSE, warehouse.directory)
                        .set(MySqlOptions.REQUIRE_TLS, requireTls);
        set(options, MySqlOptions.PORT, port);
        set(options, MySqlOptions.BIND, bind);
        set(options, MySqlOptions.TLS_CERT, certificate);
        set(options, MySqlOptions.TLS_KEY, key);
        set(options, MySqlOptions.MAX_CONNECTIONS, connections);
        set(options, MySqlOptions.MAX_PACKET, packet);
        set(options, MySqlOptions.LOGIN_TIMEOUT, loginTimeout);
        set(options, MySqlOptions.IDLE_TIMEOUT, idleTimeout);
        set(options, MySqlOptions.STOP_TIMEOUT, stopTimeout);
        return options;
    }

    private static <T> void set(
            Configuration options, ConfigOption<T> option, @Nullable String text) {
        if (text != null) {
            options.setString(option.key(), text);
            try {
                options.set(option, options.get(option));
            } catch (IllegalArgumentException invalid) {
                throw new UserError(
                        "'%s' is no valid --%s. See mullion server --help."
                                .formatted(text, option.key()),
                        invalid);
            }
        }
    }
}
