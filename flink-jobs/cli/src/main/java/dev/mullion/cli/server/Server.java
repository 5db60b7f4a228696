package dev.mullion.cli.server;

import dev.mullion.cli.Session;
import dev.mullion.cli.cluster.Cluster;
import dev.mullion.sql.parse.Tokens;
import dev.mullion.store.Warehouse;
import dev.mullion.store.account.Accounts;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.apache.flink.configuration.ReadableConfig;

/** What the connections of one endpoint share. */
final class Server {
    /** The heap that statements' tokens and trees may take together. */
    private static final int PARSED_KILOBYTES = (int) (Runtime.getRuntime().maxMemory() / 2 / 1024);

    private static final int SMALL_KILOBYTES = 1024;
    private static final long BYTES_PER_CHARACTER = 12;
    private static final long BYTES_PER_LIST_ITEM = 500;

    final ReadableConfig options;
    final Accounts accounts;
    final SSLContext tls;

    private final Warehouse warehouse;
    private final Cluster cluster;
    private final Map<Long, Connection> connections = new ConcurrentSkipListMap<>();
    private final AtomicLong lastId = new AtomicLong();
    private final AtomicLong statements = new AtomicLong();
    private final Semaphore parsing = new Semaphore(PARSED_KILOBYTES, true);
    private final long startNanos = System.nanoTime();

    Server(ReadableConfig options, Warehouse warehouse, Cluster cluster) {
        this.options = options;
        this.warehouse = warehouse;
        this.cluster = cluster;
        accounts = new Accounts(warehouse);
        tls = Tls.context(options);
    }

    Session openSession() {
        return new Session(warehouse, cluster);
    }

    int maxPacketBytes() {
        return (int) options.get(MySqlOptions.MAX_PACKET).getBytes();
    }

    /** Long statements take turns, so that together they fit the heap. */
    <T> T parse(String sql, Supplier<T> work) {
        long items = Math.min(Tokens.MAX_TOKENS / 2, sql.chars().filter(c -> c == ',').count());
        long bytes = BYTES_PER_CHARACTER * sql.length() + BYTES_PER_LIST_ITEM * items;
        int kilobytes = (int) Math.min(PARSED_KILOBYTES, bytes / 1024);
        if (kilobytes < SMALL_KILOBYTES) {
            return work.get();
        }
        parsing.acquireUninterruptibly(kilobytes);
        try {
            return work.get();
        } finally {
            parsing.release(kilobytes);
        }
    }

    /** The handshake has four bytes for it. */
    long nextId() {
        return lastId.updateAndGet(id -> id % Integer.MAX_VALUE + 1);
    }

    void add(Connection connection) {
        connections.put(connection.id(), connection);
    }

    void remove(Connection connection) {
        connections.remove(connection.id());
    }

    Optional<Connection> find(long id) {
        return Optional.ofNullable(connections.get(id));
    }

    Collection<Connection> connections() {
        return connections.values();
    }

    void countStatement() {
        statements.incrementAndGet();
    }

    Map<String, Object> status() {
        return Map.of(
                "Uptime", Duration.ofNanos(System.nanoTime() - startNanos).toSeconds(),
                "Connections", lastId.get(),
                "Questions", statements.get(),
                "Threads_connected", connections.size(),
                "Threads_running", connections().stream().filter(Connection::isBusy).count());
    }
}
