package dev.mullion.columnar.bitmap;

import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.mullion.columnar.UserError;
import java.io.DataInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the little-endian bytes of one value, and believes no length until the bytes are there. */
final class CheckedBytes {
    static final VarHandle CHAR = byteArrayViewVarHandle(char[].class, LITTLE_ENDIAN);
    static final VarHandle INT = byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    static final VarHandle LONG = byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    private final String type;
    private final @Nullable DataInput source;
    private byte[] data;
    private int position;
    private int end;

    CheckedBytes(String type, byte[] data, int start, int length) {
        this(type, null, data, start, length);
    }

    private CheckedBytes(
            String type, @Nullable DataInput source, byte[] data, int start, int length) {
        this.type = type;
        this.source = source;
        this.data = data;
        position = start;
        end = start + length;
    }

    /** Takes from a stream exactly the bytes that the parser goes through. */
    static byte[] copy(String type, DataInput source, Consumer<CheckedBytes> parser)
            throws IOException {
        CheckedBytes wire = new CheckedBytes(type, source, new byte[16], 0, 0);
        try {
            parser.accept(wire);
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
        return Arrays.copyOf(wire.data, wire.end);
    }

    byte[] data() {
        return data;
    }

    int position() {
        return position;
    }

    /** Passes over some bytes, and returns where they start. */
    int take(long bytes) {
        while (bytes > end - position) {
            fetch(bytes - (end - position));
        }
        position += (int) bytes;
        return position - (int) bytes;
    }

    int u8() {
        return u8(take(1));
    }

    int u8(int at) {
        return data[at] & 0xFF;
    }

    int u16(int at) {
        return (char) CHAR.get(data, at);
    }

    long u32() {
        return u32(take(Integer.BYTES));
    }

    long u32(int at) {
        return Integer.toUnsignedLong((int) INT.get(data, at));
    }

    long u64() {
        int at = take(Long.BYTES);
        return (long) LONG.get(data, at);
    }

    ByteBuffer view(int at, int length) {
        return ByteBuffer.wrap(data, at, length).order(LITTLE_ENDIAN);
    }

    void expectEnd() {
        check(position == end, "more bytes follow its end");
    }

    void check(boolean condition, String otherwise) {
        if (!condition) {
            throw damaged(otherwise);
        }
    }

    UserError damaged(String why) {
        return new UserError(
                "These bytes are not a valid " + type + ": " + why + ". Export the value again.");
    }

    /** At most doubles the buffer, so that a false length meets the end of the stream first. */
    private void fetch(long missing) {
        if (source == null) {
            throw damaged("they end too early");
        }
        if (end == data.length) {
            data = Arrays.copyOf(data, Math.multiplyExact(end, 2));
        }
        int length = (int) Math.min(missing, data.length - end);
        try {
            source.readFully(data, end, length);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        end += length;
    }
}
