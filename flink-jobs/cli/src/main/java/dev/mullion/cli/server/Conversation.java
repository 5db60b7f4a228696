package dev.mullion.cli.server;

import dev.mullion.cli.Cursor;
import dev.mullion.cli.Session;
import dev.mullion.cli.script.StatementReader;
import dev.mullion.cli.server.wire.ErrorCode;
import dev.mullion.cli.server.wire.Field;
import dev.mullion.cli.server.wire.Packet;
import dev.mullion.cli.server.wire.Payload;
import dev.mullion.cli.server.wire.RowFormat;
import dev.mullion.cli.server.wire.SavedRows;
import dev.mullion.cli.server.wire.Utf8;
import dev.mullion.cli.server.wire.Wire;
import dev.mullion.sql.parse.Names;
import dev.mullion.sql.parse.Parameters;
import dev.mullion.sql.statement.ClientVariables;
import dev.mullion.store.account.Login;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.util.function.BiConsumerWithException;
import org.jspecify.annotations.Nullable;

/** Answers the commands of one login with one session, until the connection ends or is reset. */
final class Conversation {

    private static final int INIT_DB = 0x02;
    private static final int QUERY = 0x03;
    private static final int FIELD_LIST = 0x04;
    private static final int STATISTICS = 0x09;
    private static final int PROCESS_KILL = 0x0C;
    private static final int PING = 0x0E;
    private static final int PREPARE = 0x16;
    private static final int EXECUTE = 0x17;
    private static final int SEND_LONG_DATA = 0x18;
    private static final int CLOSE_STATEMENT = 0x19;
    private static final int RESET_STATEMENT = 0x1A;
    private static final int SET_OPTION = 0x1B;
    private static final int FETCH = 0x1C;

    /** Its file is saved on this machine, where another cluster could not read it. */
    private static final Pattern LOAD_DATA = Pattern.compile("(?i)LOAD\\b");

    private final Server server;
    private final Wire wire;
    private final Answers answers;
    private final Session session;
    private final TableConfig settings;
    private final RemoteClient client;
    private final PreparedStatements prepared;
    private final String firstDatabase;
    private boolean multiStatements;

    Conversation(Server server, Wire wire, long id, Login login, Handshake handshake) {
        this.server = server;
        this.wire = wire;
        answers = new Answers(wire);
        multiStatements = handshake.has(Handshake.MULTI_STATEMENTS);
        session = server.openSession();
        session.runAs(login);
        settings = session.tableEnvironment().getConfig();
        settings.set(
                ClientVariables.WAIT_TIMEOUT,
                server.options.get(MySqlOptions.IDLE_TIMEOUT).toSeconds());
        firstDatabase = database();
        client =
                new RemoteClient(
                        server, wire, id, login, settings, handshake.has(Handshake.LOCAL_FILES));
        prepared = new PreparedStatements(server, session);
    }

    void begin(String database) throws IOException {
        client.serveOnThisThread();
        if (database.isEmpty()) {
            client.rest(firstDatabase);
            ok();
        } else {
            use(database);
        }
    }

    RemoteClient client() {
        return client;
    }

    Login login() {
        return client.login();
    }

    /** Empty while it is the one that every session starts in, which the account may not see. */
    String chosenDatabase() {
        return database().equals(firstDatabase) ? "" : database();
    }

    void cancel() {
        session.cancel();
    }

    void close() {
        prepared.closeAll();
        session.close();
    }

    /** Returns how long the client may be idle. */
    Duration applyTimeouts() {
        return client.applyTimeouts();
    }

    void answer(int code, Payload command) throws IOException {
        switch (code) {
            case QUERY -> query(command.rest());
            case INIT_DB -> use(Utf8.statement(command.rest()));
            case FIELD_LIST -> {
                String table = command.terminated();
                answers.fieldList(
                        database(),
                        table,
                        session.describe("SELECT * FROM " + Names.quote(table)),
                        status());
            }
            case STATISTICS -> answers.statistics(server.status());
            case PROCESS_KILL -> run("KILL " + command.integer(4), 0);
            case PING -> ok();
            case PREPARE ->
                    answers.prepared(prepared.prepare(one(split(command.rest()))), status());
            case EXECUTE -> execute(prepared.find(command), command);
            case FETCH -> {
                PreparedStatement statement = prepared.find(command);
                answers.fetched(statement.cursor(), command.integer(4), status());
                statement.closeCursorIfRead();
            }
            case SEND_LONG_DATA -> prepared.addLongData(command);
            case CLOSE_STATEMENT -> prepared.close(command);
            case RESET_STATEMENT -> {
                prepared.find(command).reset();
                ok();
            }
            case SET_OPTION -> {
                multiStatements = command.int2() == 0;
                wire.write(Packet.end(status()));
            }
            default ->
                    throw ErrorCode.UNKNOWN_COMMAND.refuse(
                            "The command " + code + " is not supported.");
        }
    }

    /** The first error ends the answer, and the statements after it are not run. */
    private void query(byte[] text) throws IOException {
        List<String> statements = split(text);
        if (statements.isEmpty()) {
            // Dumps are full of statements that are only a comment.
            ok();
            return;
        }
        if (!multiStatements) {
            one(statements);
        }
        for (int i = 0; i < statements.size(); i++) {
            run(statements.get(i), i < statements.size() - 1 ? Answers.MORE_RESULTS : 0);
            wire.flush();
        }
    }

    private List<String> split(byte[] text) {
        String sql = Utf8.statement(text);
        if (sql.isBlank()) {
            throw ErrorCode.EMPTY_QUERY.refuse("Query was empty.");
        }
        return StatementReader.split(sql);
    }

    private static String one(List<String> statements) {
        if (statements.size() != 1) {
            throw ErrorCode.SYNTAX.refuse(
                    "Syntax error: send one statement at a time, or turn on multiple statements in the client.");
        }
        return statements.get(0);
    }

    private void use(String database) throws IOException {
        run("USE " + Names.quote(database), 0);
    }

    private void execute(PreparedStatement statement, Payload command) throws IOException {
        boolean wantsCursor = command.int1() != 0;
        List<@Nullable Object> values = statement.bind(command);
        run(
                statement.sql(),
                values,
                RowFormat.BINARY,
                0,
                (fields, rows) -> {
                    // A stream could never be saved whole. A client copes with getting its rows at
                    // once.
                    if (wantsCursor && !rows.isStream()) {
                        prepared.checkRoomForCursor();
                        statement.openCursor(SavedRows.of(rows));
                        answers.cursorOpened(fields, status());
                    } else {
                        answers.result(fields, rows, status());
                    }
                });
    }

    private void run(String sql, int more) throws IOException {
        run(
                sql,
                List.of(),
                RowFormat.TEXT,
                more,
                (fields, rows) -> answers.result(fields, rows, status() | more));
    }

    private void run(
            String sql,
            List<@Nullable Object> parameters,
            RowFormat format,
            int more,
            BiConsumerWithException<List<Field>, ResultRows, IOException> sender)
            throws IOException {
        server.countStatement();
        client.work(sql);
        try (Cursor cursor =
                server.parse(sql, () -> Parameters.with(parameters, () -> start(sql)))) {
            client.transaction().count(cursor.affected(), settings);
            if (cursor.columns().isEmpty()) {
                wire.write(Packet.ok(cursor.affected(), status() | more, cursor.warnings().size()));
                return;
            }
            List<Field> fields = Answers.fields(cursor.columns(), format == RowFormat.BINARY);
            ResultRows rows =
                    new ResultRows(cursor, fields, format, ClientVariables.rowLimit(settings, sql));
            // Most failures come before the first row, where every client copes with them.
            if (rows.isStream() || rows.hasNext()) {
                client.startSending();
            }
            sender.accept(fields, rows);
        } finally {
            client.rest(database());
        }
    }

    private Cursor start(String sql) {
        return LOAD_DATA.matcher(sql).lookingAt()
                ? session.streamEmbedded(sql)
                : session.stream(sql);
    }

    private void ok() throws IOException {
        wire.write(Packet.ok(0, status(), 0));
    }

    private int status() {
        return (settings.get(ClientVariables.AUTOCOMMIT) ? Answers.AUTOCOMMIT : 0)
                | (client.transaction().isOpen() ? Answers.IN_TRANSACTION : 0);
    }

    private String database() {
        return Objects.toString(session.tableEnvironment().getCurrentDatabase(), "");
    }
}
