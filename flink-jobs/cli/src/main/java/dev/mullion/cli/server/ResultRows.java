package dev.mullion.cli.server;

import dev.mullion.cli.Cursor;
import dev.mullion.cli.server.wire.Field;
import dev.mullion.cli.server.wire.Packet;
import dev.mullion.cli.server.wire.RowFormat;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A result's rows, each in the same packet. The query advances only as they are taken. */
final class ResultRows implements Iterator<Packet> {
    private final Cursor cursor;
    private final List<Field> fields;
    private final RowFormat format;
    private final Packet packet = new Packet();
    private long allowed;
    private @Nullable Object @Nullable [] values;

    ResultRows(Cursor cursor, List<Field> fields, RowFormat format, long limit) {
        this.cursor = cursor;
        this.fields = fields;
        this.format = format;
        allowed = limit;
    }

    boolean isStream() {
        return cursor.isStream();
    }

    /** Whether the next row is a stream's, and may be long in coming. */
    boolean mayPause() {
        return values == null && cursor.mayPause();
    }

    @Override
    public boolean hasNext() {
        if (values == null && allowed > 0) {
            values = cursor.next();
            allowed = values == null ? 0 : allowed - 1;
        }
        return values != null;
    }

    @Override
    public Packet next() {
        @Nullable Object[] row = hasNext() ? values : null;
        if (row == null) {
            throw new NoSuchElementException();
        }
        values = null;
        return format.write(packet.clear(), fields, row);
    }
}
