package dev.mullion.cli.server;

import dev.mullion.cli.server.wire.ErrorCode;
import dev.mullion.cli.server.wire.Link;
import dev.mullion.cli.server.wire.Payload;
import dev.mullion.cli.server.wire.Refusal;
import dev.mullion.cli.server.wire.Wire;
import dev.mullion.columnar.UserError;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The life of one client's connection. It has a thread of its own, and other threads may end it.
 */
final class Connection {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final int QUIT = 0x01;
    private static final int CHANGE_USER = 0x11;
    private static final int RESET_CONNECTION = 0x1F;

    private final Server server;
    private final Wire wire;
    private final Link link;
    private final Handshake handshake;
    private final long id;
    private final AtomicBoolean probing = new AtomicBoolean();
    private volatile @Nullable Conversation conversation;
    private volatile long loginStart = System.nanoTime();
    private volatile boolean loggingIn = true;
    private volatile boolean busy;
    private volatile boolean finishing;

    Connection(Server server, Wire wire) {
        this.server = server;
        this.wire = wire;
        link = wire.link();
        handshake = new Handshake(server, wire);
        id = server.nextId();
    }

    long id() {
        return id;
    }

    boolean isBusy() {
        return busy;
    }

    /** None until the client has logged in. */
    Optional<Conversation> conversation() {
        return Optional.ofNullable(conversation);
    }

    void serve() {
        try {
            try {
                enter(handshake.greet(id));
                while (answerCommand()) {
                    busy = false;
                }
            } catch (RuntimeException failure) {
                wire.send(refusal(failure).packet());
            }
        } catch (IOException gone) {
            LOG.debug("Connection {} has ended.", id, gone);
        } finally {
            try {
                conversation().ifPresent(Conversation::close);
            } finally {
                server.remove(this);
                link.close();
            }
        }
    }

    /**
     * Enforces the time limits, and has {@code prober} look whether a client still wants its
     * answer.
     */
    void watch(Executor prober) {
        Duration loginLimit = server.options.get(MySqlOptions.LOGIN_TIMEOUT);
        if (link.isStalled()
                || (loggingIn && System.nanoTime() - loginStart > loginLimit.toNanos())) {
            disconnect();
        } else if (busy && !loggingIn && probing.compareAndSet(false, true)) {
            prober.execute(
                    () -> {
                        if (link.isGone()) {
                            disconnect();
                        }
                        probing.set(false);
                    });
        }
    }

    /** Ends the connection once the command at hand is answered. */
    void finish() {
        finishing = true;
        if (!busy) {
            link.close();
        }
    }

    void cancel() {
        conversation().ifPresent(Conversation::cancel);
    }

    void disconnect() {
        finishing = true;
        cancel();
        link.close();
    }

    private void enter(Handshake.Entry entry) throws IOException {
        loggingIn = false;
        conversation().ifPresent(Conversation::close);
        Conversation fresh = new Conversation(server, wire, id, entry.login(), handshake);
        conversation = fresh;
        fresh.begin(entry.database());
    }

    /** Returns whether another command may follow. */
    private boolean answerCommand() throws IOException {
        Conversation current = Objects.requireNonNull(conversation);
        Payload command = nextCommand(current);
        busy = true;
        int code = command.hasMore() ? command.int1() : -1;
        if (code == QUIT || finishing) {
            return false;
        } else if (code == CHANGE_USER) {
            loginStart = System.nanoTime();
            loggingIn = true;
            enter(handshake.changeUser(command));
        } else if (code == RESET_CONNECTION) {
            enter(new Handshake.Entry(current.login(), current.chosenDatabase()));
        } else {
            try {
                current.answer(code, command);
            } catch (RuntimeException failure) {
                Refusal refusal = refusal(failure);
                if (refusal.code().endsConnection()) {
                    throw refusal;
                }
                wire.write(refusal.packet());
            } catch (OutOfMemoryError full) {
                wire.write(
                        ErrorCode.OUT_OF_MEMORY.packet(
                                "The statement ran out of memory. Split it, or raise MULLION_MEMORY."));
            }
        }
        wire.flush();
        return true;
    }

    private Payload nextCommand(Conversation current) throws IOException {
        if (finishing) {
            throw new IOException("The connection is being closed.");
        }
        Duration idleLimit = current.applyTimeouts();
        try {
            return wire.readCommand(server.maxPacketBytes());
        } catch (SocketTimeoutException idle) {
            throw ErrorCode.IDLE.refuse(
                    "The connection was closed after %d s without a command (wait_timeout)."
                            .formatted(idleLimit.toSeconds()));
        }
    }

    private Refusal refusal(RuntimeException failure) {
        if (failure instanceof Refusal refusal) {
            return refusal;
        } else if (failure instanceof UserError error) {
            ErrorCode code = ErrorCode.of(error);
            return code == ErrorCode.CANCELLED && finishing
                    ? ErrorCode.SHUTDOWN.refuse(
                            "The server is shutting down, and has cancelled the statement.")
                    : code.refuse(String.valueOf(error.getMessage()));
        }
        LOG.error("Connection {} met a fault: {}", id, failure.toString());
        LOG.debug("The cause:", failure);
        return ErrorCode.OTHER.refuse("The server met a fault of its own: " + failure);
    }
}
