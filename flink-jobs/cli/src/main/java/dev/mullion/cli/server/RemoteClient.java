package dev.mullion.cli.server;

import dev.mullion.cli.server.wire.Packet;
import dev.mullion.cli.server.wire.Wire;
import dev.mullion.columnar.UserError;
import dev.mullion.sql.access.Secrets;
import dev.mullion.sql.statement.Client;
import dev.mullion.sql.statement.ClientVariables;
import dev.mullion.store.account.Login;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.jspecify.annotations.Nullable;

/** What statements see of their connection and of the others. */
final class RemoteClient extends Client {
    private static final int FILE_REQUEST = 0xFB;
    private static final int SHOWN_CHARS = 65_535;

    private record Doing(String database, String state, @Nullable String sql, long since) {}

    private final Server server;
    private final Wire wire;
    private final long id;
    private final Login login;
    private final ReadableConfig settings;
    private final boolean sendsFiles;
    private volatile Doing doing = new Doing("", "", null, System.nanoTime());

    RemoteClient(
            Server server,
            Wire wire,
            long id,
            Login login,
            ReadableConfig settings,
            boolean sendsFiles) {
        this.server = server;
        this.wire = wire;
        this.id = id;
        this.login = login;
        this.settings = settings;
        this.sendsFiles = sendsFiles;
    }

    Login login() {
        return login;
    }

    /** Returns how long the client may be idle. */
    Duration applyTimeouts() {
        Duration idle = timeout(ClientVariables.WAIT_TIMEOUT);
        wire.link().setReadTimeout(idle);
        wire.link().setWriteTimeout(timeout(ClientVariables.WRITE_TIMEOUT));
        return idle;
    }

    void work(String sql) {
        doing = new Doing(doing.database, "executing", sql, System.nanoTime());
    }

    void startSending() {
        Doing now = doing;
        doing = new Doing(now.database, "Sending to client", now.sql, now.since);
    }

    void rest(String database) {
        doing = new Doing(database, "", null, System.nanoTime());
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public List<Activity> activities() {
        return server.connections().stream()
                .flatMap(connection -> connection.conversation().stream())
                .map(Conversation::client)
                .filter(this::oversees)
                .map(RemoteClient::activity)
                .toList();
    }

    @Override
    public void kill(long victim, boolean queryOnly) {
        Connection connection =
                server.find(victim)
                        .orElseThrow(
                                () ->
                                        new UserError(
                                                "Unknown connection "
                                                        + victim
                                                        + ". SHOW PROCESSLIST lists them."));
        if (!connection
                .conversation()
                .map(other -> oversees(other.client()))
                .orElse(login.isAdministrator())) {
            throw login.onlyAdministrator("kill another account's connection");
        }
        if (queryOnly) {
            connection.cancel();
        } else {
            connection.disconnect();
        }
    }

    @Override
    public Map<String, Object> status() {
        Map<String, Object> status = new HashMap<>(server.status());
        status.put("Ssl_cipher", wire.link().cipher());
        return status;
    }

    @Override
    public Map<String, Long> limits() {
        return Map.of(
                "max_allowed_packet", (long) server.maxPacketBytes(),
                "max_connections", (long) server.options.get(MySqlOptions.MAX_CONNECTIONS),
                "max_prepared_stmt_count", (long) PreparedStatements.MAX_STATEMENTS,
                "connect_timeout", server.options.get(MySqlOptions.LOGIN_TIMEOUT).toSeconds(),
                "port", (long) wire.link().port());
    }

    @Override
    public InputStream upload(String name) throws IOException {
        if (!sendsFiles) {
            throw new UserError(
                    "The client sends no files. Turn that on, as with --local-infile or allowLoadLocalInfile=true.");
        }
        wire.link().setReadTimeout(timeout(ClientVariables.READ_TIMEOUT));
        wire.write(new Packet().int1(FILE_REQUEST).rest(name));
        return new ClientFile(wire, server.maxPacketBytes());
    }

    /** A session can lower the server's limit but not raise it. */
    private Duration timeout(ConfigOption<Long> seconds) {
        long most = server.options.get(MySqlOptions.IDLE_TIMEOUT).toSeconds();
        return Duration.ofSeconds(Math.min(settings.get(seconds), most));
    }

    private boolean oversees(RemoteClient other) {
        return login.isAdministrator() || login.name().equals(other.login.name());
    }

    private Activity activity() {
        Doing now = doing;
        InetSocketAddress peer = wire.link().peer();
        return new Activity(
                id,
                login.name().user(),
                peer.getAddress().getHostAddress() + ":" + peer.getPort(),
                now.database,
                Duration.ofNanos(System.nanoTime() - now.since).toSeconds(),
                now.state,
                now.sql == null
                        ? null
                        : Secrets.hide(
                                now.sql.substring(0, Math.min(now.sql.length(), SHOWN_CHARS))));
    }
}
