package dev.mullion.cli.server;

import dev.mullion.cli.Session;
import dev.mullion.cli.server.wire.ErrorCode;
import dev.mullion.cli.server.wire.Payload;
import dev.mullion.cli.server.wire.Refusal;
import dev.mullion.columnar.UserError;
import dev.mullion.sql.job.ResultColumn;
import dev.mullion.sql.parse.Parameters;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The statements that one connection has prepared. */
final class PreparedStatements {
    static final int MAX_STATEMENTS = 4096;
    private static final int MAX_MARKERS = 0xFFFF;
    private static final int MAX_CURSORS = 16;
    private static final int HELD_PACKETS = 4;
    private static final Pattern QUERY = Pattern.compile("(?i)\\(|(SELECT|WITH|VALUES|TABLE)\\b");

    /** The mistakes that no values could put right. */
    private static final Set<ErrorCode> CERTAIN =
            Set.of(
                    ErrorCode.SYNTAX,
                    ErrorCode.DENIED,
                    ErrorCode.UNKNOWN_DATABASE,
                    ErrorCode.UNKNOWN_TABLE,
                    ErrorCode.UNKNOWN_COLUMN,
                    ErrorCode.UNKNOWN_FUNCTION);

    private final Server server;
    private final Session session;
    private final Map<Long, PreparedStatement> open = new HashMap<>();
    private long lastId;

    PreparedStatements(Server server, Session session) {
        this.server = server;
        this.session = session;
    }

    PreparedStatement prepare(String sql) {
        if (open.size() >= MAX_STATEMENTS || sql.length() > room()) {
            throw ErrorCode.TOO_MANY_STATEMENTS.refuse(
                    "A connection can hold %d prepared statements, of four times max_allowed_packet in all. Close some."
                            .formatted(MAX_STATEMENTS));
        }
        Parameters.Numbered text = server.parse(sql, () -> Parameters.number(sql));
        if (text.count() > MAX_MARKERS) {
            throw ErrorCode.TOO_MANY_PARAMETERS.refuse(
                    "A statement can have " + MAX_MARKERS + " parameters. Split it.");
        }
        lastId = lastId % Integer.MAX_VALUE + 1;
        PreparedStatement statement =
                new PreparedStatement(lastId, text, server.parse(sql, () -> columns(text)));
        open.put(statement.id(), statement);
        return statement;
    }

    PreparedStatement find(Payload command) {
        long id = command.integer(4);
        return Optional.ofNullable(open.get(id))
                .orElseThrow(
                        () ->
                                ErrorCode.UNKNOWN_STATEMENT.refuse(
                                        "Unknown prepared statement " + id + "."));
    }

    void addLongData(Payload command) {
        findQuietly(command).ifPresent(statement -> statement.addLongData(command, room()));
    }

    void close(Payload command) {
        findQuietly(command)
                .ifPresent(
                        statement -> {
                            statement.reset();
                            open.remove(statement.id());
                        });
    }

    void closeAll() {
        open.values().forEach(PreparedStatement::reset);
    }

    void checkRoomForCursor() {
        if (open.values().stream().filter(PreparedStatement::hasCursor).count() >= MAX_CURSORS) {
            throw ErrorCode.TOO_MANY_STATEMENTS.refuse(
                    "A connection can hold " + MAX_CURSORS + " open cursors. Close some.");
        }
    }

    /** For the commands that get no answer, not even an error. */
    private Optional<PreparedStatement> findQuietly(Payload command) {
        try {
            return Optional.of(find(command));
        } catch (Refusal unknown) {
            return Optional.empty();
        }
    }

    private long room() {
        long most = Math.min(Integer.MAX_VALUE / 2, (long) HELD_PACKETS * server.maxPacketBytes());
        return most - open.values().stream().mapToLong(PreparedStatement::heldBytes).sum();
    }

    /** Plans a query with NULL for each marker. An execution tells its columns again. */
    private List<ResultColumn> columns(Parameters.Numbered text) {
        if (!QUERY.matcher(text.sql()).lookingAt()) {
            return List.of();
        }
        try {
            return Parameters.with(
                    Collections.nCopies(text.count(), null), () -> session.describe(text.sql()));
        } catch (UserError error) {
            if (text.count() == 0 || CERTAIN.contains(ErrorCode.of(error))) {
                throw error;
            }
            return List.of();
        }
    }
}
