package dev.mullion.sql.statement;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The network connection whose statements this thread runs. Other sessions have none. */
public abstract class Client {
    private static final ThreadLocal<@Nullable Client> CURRENT = new ThreadLocal<>();

    /**
     * A row of SHOW PROCESSLIST.
     *
     * @param statement null while the connection is idle
     */
    public record Activity(
            long id,
            String user,
            String host,
            @Nullable String database,
            long seconds,
            String state,
            @Nullable String statement) {}

    private final Transaction transaction = new Transaction();

    public static Optional<Client> current() {
        return Optional.ofNullable(CURRENT.get());
    }

    /** Gives this thread to the client, until it ends or serves another. */
    public final void serveOnThisThread() {
        CURRENT.set(this);
    }

    public final Transaction transaction() {
        return transaction;
    }

    public abstract long id();

    /** The connections that this client may see. */
    public abstract List<Activity> activities();

    /** Ends a connection's statement, and unless {@code queryOnly} the connection too. */
    public abstract void kill(long id, boolean queryOnly);

    /** The rows of SHOW STATUS. */
    public abstract Map<String, Object> status();

    /** The values of the system variables that the server decides. */
    public abstract Map<String, Long> limits();

    /** Asks the client for one of its files. */
    public abstract InputStream upload(String name) throws IOException;
}
