package dev.mullion.cli.server;

import dev.mullion.cli.server.wire.Field;
import dev.mullion.cli.server.wire.Packet;
import dev.mullion.cli.server.wire.SavedRows;
import dev.mullion.cli.server.wire.Wire;
import dev.mullion.sql.job.ResultColumn;
import dev.mullion.sql.parse.Parameters;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The answers other than OK and an error. Each {@code status} is a sum of the flags here. */
record Answers(Wire wire) {
    static final int IN_TRANSACTION = 1;
    static final int AUTOCOMMIT = 2;
    static final int MORE_RESULTS = 8;
    private static final int CURSOR_EXISTS = 0x40;
    private static final int LAST_ROW_SENT = 0x80;

    static List<Field> fields(List<ResultColumn> columns, boolean prepared) {
        return columns.stream()
                .map(
                        column ->
                                prepared
                                        ? new ResultColumn(
                                                Parameters.unnumbered(column.name()), column.type())
                                        : column)
                .map(Field::new)
                .toList();
    }

    /** A write waits while the client reads nothing, and so in turn does the query. */
    void result(List<Field> fields, ResultRows rows, int status) throws IOException {
        head(fields, status);
        while (hasNext(rows)) {
            wire.write(rows.next());
        }
        wire.write(Packet.end(status));
    }

    private boolean hasNext(ResultRows rows) throws IOException {
        if (rows.mayPause()) {
            wire.flush();
        }
        return rows.hasNext();
    }

    void cursorOpened(List<Field> fields, int status) throws IOException {
        head(fields, status | CURSOR_EXISTS);
    }

    void fetched(SavedRows rows, long wanted, int status) throws IOException {
        for (long sent = 0; sent < wanted && rows.hasNext(); sent++) {
            wire.write(rows.next());
        }
        wire.write(Packet.end(status | (rows.hasNext() ? CURSOR_EXISTS : LAST_ROW_SENT)));
    }

    void prepared(PreparedStatement statement, int status) throws IOException {
        List<Field> fields = fields(statement.columns(), true);
        wire.write(
                new Packet()
                        .int1(0)
                        .integer(statement.id(), 4)
                        .int2(fields.size())
                        .int2(statement.markers())
                        .int1(0)
                        .int2(0));
        definitions(
                Collections.nCopies(statement.markers(), new Field(ResultColumn.text("?"))),
                status);
        definitions(fields, status);
    }

    /** Here a definition ends in the column's default, which is left empty. */
    void fieldList(String database, String table, List<ResultColumn> columns, int status)
            throws IOException {
        for (Field field : fields(columns, false)) {
            wire.write(field.definition(database, table).counted(""));
        }
        wire.write(Packet.end(status));
    }

    void statistics(Map<String, Object> status) throws IOException {
        String line =
                "Uptime: %s  Threads: %s  Questions: %s"
                        .formatted(
                                status.get("Uptime"),
                                status.get("Threads_connected"),
                                status.get("Questions"));
        wire.write(new Packet().rest(line));
    }

    private void head(List<Field> fields, int status) throws IOException {
        wire.write(new Packet().count(fields.size()));
        definitions(fields, status);
    }

    private void definitions(List<Field> fields, int status) throws IOException {
        for (Field field : fields) {
            wire.write(field.definition("", ""));
        }
        if (!fields.isEmpty()) {
            wire.write(Packet.end(status));
        }
    }
}
