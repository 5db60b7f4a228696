package dev.mullion.cli.server.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A packet's payload, as it is put together. Numbers go low byte first. */
public final class Packet {
    byte[] bytes = new byte[128];
    int length;

    public static Packet ok(long affected, int status, int warnings) {
        return new Packet().int1(0).count(affected).count(0).int2(status).int2(warnings);
    }

    /** What ends a list of columns or of rows. */
    public static Packet end(int status) {
        return new Packet().int1(0xFE).int2(0).int2(status);
    }

    public Packet clear() {
        length = 0;
        return this;
    }

    public Packet int1(int value) {
        return integer(value, 1);
    }

    public Packet int2(int value) {
        return integer(value, 2);
    }

    public Packet integer(long value, int width) {
        reserve(width);
        for (int i = 0; i < width; i++) {
            bytes[length++] = (byte) (value >>> (8 * i));
        }
        return this;
    }

    /** The protocol's length-encoded integer. */
    public Packet count(long value) {
        if (value < 0xFB) {
            return integer(value, 1);
        } else if (value < 1 << 16) {
            return int1(0xFC).integer(value, 2);
        } else if (value < 1 << 24) {
            return int1(0xFD).integer(value, 3);
        }
        return int1(0xFE).integer(value, 8);
    }

    public Packet counted(String text) {
        return counted(text.getBytes(UTF_8));
    }

    public Packet counted(byte[] value) {
        return count(value.length).rest(value);
    }

    public Packet terminated(String text) {
        return rest(text).int1(0);
    }

    public Packet rest(String text) {
        return rest(text.getBytes(UTF_8));
    }

    public Packet rest(byte[] value) {
        reserve(value.length);
        System.arraycopy(value, 0, bytes, length, value.length);
        length += value.length;
        return this;
    }

    private void reserve(int more) {
        if (length + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(length, more), 2 * bytes.length));
        }
    }
}
