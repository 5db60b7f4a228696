package dev.mullion.cli.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.Arrays;

/** Sends the packets that no driver would. Bytes are written as the characters of Latin-1. */
final class RawClient implements AutoCloseable {
    static final String CLOSED = "closed";

    final String greeting;
    private final Socket socket;

    RawClient(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        greeting = read();
    }

    /** As a client from before authentication had plugins. Returns the answer. */
    String logIn(String password) throws Exception {
        int start = greeting.indexOf('\0') + 5;
        String nonce =
                greeting.substring(start, start + 8) + greeting.substring(start + 27, start + 39);
        MessageDigest sha = MessageDigest.getInstance("SHA-1");
        byte[] proof = sha.digest(password.getBytes(UTF_8));
        byte[] stored = sha.digest(proof);
        sha.update(nonce.getBytes(ISO_8859_1));
        byte[] mask = sha.digest(stored);
        for (int i = 0; i < proof.length; i++) {
            proof[i] ^= mask[i];
        }
        send(1, "\200\202\0\0" + "\0".repeat(28) + "root\0\24" + new String(proof, ISO_8859_1));
        return answer();
    }

    void send(int sequence, String payload) throws IOException {
        int length = payload.length();
        byte[] packet =
                Arrays.copyOf(
                        new byte[] {
                            (byte) length,
                            (byte) (length >> 8),
                            (byte) (length >> 16),
                            (byte) sequence
                        },
                        length + 4);
        System.arraycopy(payload.getBytes(ISO_8859_1), 0, packet, 4, length);
        socket.getOutputStream().write(packet);
    }

    String ask(String command) throws IOException {
        send(0, command);
        return answer();
    }

    /** "OK", an error's number, or the packet itself. */
    String answer() throws IOException {
        return summary(read());
    }

    void sendNoMore() throws IOException {
        socket.shutdownOutput();
    }

    String readToEnd() throws IOException {
        return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }

    static String summary(String packet) {
        return switch (packet.charAt(0)) {
            case 0 -> "OK";
            case 0xFF -> String.valueOf(packet.charAt(1) + 256 * packet.charAt(2));
            default -> packet;
        };
    }

    private String read() throws IOException {
        byte[] header = socket.getInputStream().readNBytes(4);
        if (header.length == 0) {
            return CLOSED;
        }
        int length = (header[0] & 0xFF) | (header[1] & 0xFF) << 8 | (header[2] & 0xFF) << 16;
        return new String(socket.getInputStream().readNBytes(length), ISO_8859_1);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
