package dev.mullion.cli.server;

import dev.mullion.cli.server.wire.Refusal;
import dev.mullion.cli.server.wire.Wire;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * A file that the client sends as packets. Only an empty packet ends it, so half a file never
 * loads.
 */
final class ClientFile extends InputStream {
    private final Wire wire;
    private final int maxPacketBytes;
    private InputStream packet = InputStream.nullInputStream();
    private boolean ended;

    ClientFile(Wire wire, int maxPacketBytes) {
        this.wire = wire;
        this.maxPacketBytes = maxPacketBytes;
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? packet.read() : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        return hasMore() ? packet.read(target, offset, length) : -1;
    }

    /** The client sends all of the file before it reads an answer. */
    @Override
    public void close() throws IOException {
        while (!ended) {
            nextPacket();
        }
    }

    private boolean hasMore() throws IOException {
        if (!ended && packet.available() == 0) {
            nextPacket();
        }
        return !ended;
    }

    private void nextPacket() throws IOException {
        try {
            byte[] bytes = wire.read(maxPacketBytes).rest();
            packet = new ByteArrayInputStream(bytes);
            ended = bytes.length == 0;
        } catch (IOException | Refusal broken) {
            // What the client sends next would be taken for a command.
            ended = true;
            wire.link().close();
            throw new IOException(broken.getMessage(), broken);
        }
    }
}
