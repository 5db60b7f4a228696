package dev.mullion.cli.server.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Reads a packet that has arrived. One that ends too soon is refused. */
public final class Payload {
    private final byte[] bytes;
    private int position;

    Payload(byte[] bytes) {
        this.bytes = bytes;
    }

    public boolean hasMore() {
        return position < bytes.length;
    }

    public int int1() {
        return (int) integer(1);
    }

    public int int2() {
        return (int) integer(2);
    }

    /** Unsigned, unless it is eight bytes wide. */
    public long integer(int width) {
        require(width);
        long value = 0;
        for (int i = 0; i < width; i++) {
            value |= (bytes[position++] & 0xFFL) << (8 * i);
        }
        return value;
    }

    public byte[] bytes(long count) {
        require(count);
        int start = position;
        position += (int) count;
        return Arrays.copyOfRange(bytes, start, position);
    }

    public byte[] counted() {
        int first = int1();
        return bytes(
                switch (first) {
                    case 0xFC -> integer(2);
                    case 0xFD -> integer(3);
                    case 0xFE -> integer(8);
                    case 0xFB, 0xFF -> -1;
                    default -> first;
                });
    }

    /** Text up to a zero byte, which some clients leave off at the packet's end. */
    public String terminated() {
        int end = position;
        while (end < bytes.length && bytes[end] != 0) {
            end++;
        }
        String text = new String(bytes, position, end - position, UTF_8);
        position = Math.min(end + 1, bytes.length);
        return text;
    }

    public byte[] rest() {
        return bytes(bytes.length - position);
    }

    private void require(long count) {
        if (count < 0 || count > bytes.length - position) {
            throw ErrorCode.MALFORMED_PACKET.refuse("The packet is malformed: it ends too soon.");
        }
    }
}
