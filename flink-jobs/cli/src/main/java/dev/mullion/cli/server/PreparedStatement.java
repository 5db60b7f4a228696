package dev.mullion.cli.server;

import dev.mullion.cli.server.wire.ErrorCode;
import dev.mullion.cli.server.wire.ParameterType;
import dev.mullion.cli.server.wire.Payload;
import dev.mullion.cli.server.wire.Refusal;
import dev.mullion.cli.server.wire.SavedRows;
import dev.mullion.sql.job.ResultColumn;
import dev.mullion.sql.parse.Parameters;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A statement with markers. Each execution plans it anew, so it follows its values, tables and
 * grants.
 */
final class PreparedStatement {
    /** A count of executions that is always 1. */
    private static final int UNUSED_BYTES = 4;

    private final long id;
    private final Parameters.Numbered text;
    private final List<ResultColumn> columns;
    private final Map<Integer, ByteArrayOutputStream> longData = new HashMap<>();
    private List<ParameterType> types = List.of();
    private long longBytes;
    private @Nullable SavedRows cursor;

    /** Long data gets no answer, so its error waits for the execution. */
    private @Nullable Refusal pending;

    PreparedStatement(long id, Parameters.Numbered text, List<ResultColumn> columns) {
        this.id = id;
        this.text = text;
        this.columns = columns;
    }

    long id() {
        return id;
    }

    String sql() {
        return text.sql();
    }

    int markers() {
        return text.count();
    }

    /** None if they are known only once it runs. */
    List<ResultColumn> columns() {
        return columns;
    }

    long heldBytes() {
        return sql().length() + longBytes;
    }

    void addLongData(Payload command, long room) {
        try {
            int marker = command.int2();
            byte[] bytes = command.rest();
            if (marker >= markers()) {
                throw ErrorCode.WRONG_ARGUMENTS.refuse(
                        "Long data was sent for a parameter that the statement lacks.");
            } else if (bytes.length > room) {
                throw ErrorCode.WRONG_ARGUMENTS.refuse(
                        "The long data is more than a connection may hold: four times max_allowed_packet.");
            }
            longData.computeIfAbsent(marker, key -> new ByteArrayOutputStream()).writeBytes(bytes);
            longBytes += bytes.length;
        } catch (Refusal refusal) {
            pending = refusal;
        }
    }

    /** The values of an execution. Their types are sent only when they change. */
    List<@Nullable Object> bind(Payload command) {
        try {
            command.bytes(UNUSED_BYTES);
            List<@Nullable Object> values = new ArrayList<>();
            BitSet nulls = BitSet.valueOf(command.bytes((markers() + 7) / 8));
            if (markers() > 0 && command.int1() != 0) {
                types = Stream.generate(() -> new ParameterType(command)).limit(markers()).toList();
            }
            if (pending != null) {
                throw pending;
            } else if (types.size() != markers()) {
                throw ErrorCode.WRONG_ARGUMENTS.refuse("The parameters' types were never sent.");
            }
            for (int i = 0; i < markers(); i++) {
                ByteArrayOutputStream sentAhead = longData.get(i);
                if (sentAhead != null) {
                    values.add(types.get(i).of(sentAhead.toByteArray()));
                } else {
                    values.add(nulls.get(i) ? null : types.get(i).read(command));
                }
            }
            return values;
        } finally {
            reset();
        }
    }

    boolean hasCursor() {
        return cursor != null;
    }

    void openCursor(SavedRows rows) {
        cursor = rows;
    }

    SavedRows cursor() {
        if (cursor == null) {
            throw ErrorCode.NO_CURSOR.refuse("The statement has no open cursor.");
        }
        return cursor;
    }

    void closeCursorIfRead() {
        if (!cursor().hasNext()) {
            closeCursor();
        }
    }

    private void closeCursor() {
        IOUtils.closeQuietly(cursor);
        cursor = null;
    }

    void reset() {
        closeCursor();
        longData.clear();
        longBytes = 0;
        pending = null;
    }
}
