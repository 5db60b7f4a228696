package dev.mullion.cli.server.wire;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.apache.flink.util.IOUtils;

/**
 * The bytes to and from one client, with time limits. One thread reads and writes; others may call
 * {@link #isGone}, {@link #isStalled} and {@link #close}.
 */
public final class Link {
    private static final int BUFFER_BYTES = 1 << 16;

    private final Socket raw;
    private final ReentrantLock reading = new ReentrantLock();
    private final byte[] received = new byte[BUFFER_BYTES];
    private final byte[] unsent = new byte[BUFFER_BYTES];
    private volatile Socket socket;
    private int receivedStart;
    private int receivedEnd;
    private int unsentEnd;
    private int readMillis;
    private volatile long writeNanos = Long.MAX_VALUE;
    private volatile long writeStart;
    private volatile boolean writing;

    private final InputStream input =
            new InputStream() {
                @Override
                public int read() throws IOException {
                    byte[] one = new byte[1];
                    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
                }

                @Override
                public int read(byte[] target, int offset, int length) throws IOException {
                    reading.lock();
                    try {
                        if (length > 0 && receivedStart == receivedEnd && !receive(readMillis)) {
                            return -1;
                        }
                        int count = Math.min(length, receivedEnd - receivedStart);
                        System.arraycopy(received, receivedStart, target, offset, count);
                        receivedStart += count;
                        return count;
                    } finally {
                        reading.unlock();
                    }
                }
            };

    public Link(Socket accepted) throws IOException {
        raw = accepted;
        socket = accepted;
        accepted.setTcpNoDelay(true);
        accepted.setKeepAlive(true);
    }

    public InetSocketAddress peer() {
        return new InetSocketAddress(raw.getInetAddress(), raw.getPort());
    }

    public int port() {
        return raw.getLocalPort();
    }

    public void setReadTimeout(Duration limit) {
        readMillis = (int) Math.min(Integer.MAX_VALUE, limit.toMillis());
    }

    public void setWriteTimeout(Duration limit) {
        writeNanos = limit.toNanos();
    }

    /** The client's first bytes of TLS may have arrived with its request for it. */
    public void startTls(SSLContext context) throws IOException {
        var early =
                new ByteArrayInputStream(Arrays.copyOfRange(received, receivedStart, receivedEnd));
        receivedStart = receivedEnd;
        SSLSocket tls = (SSLSocket) context.getSocketFactory().createSocket(raw, early, true);
        tls.startHandshake();
        socket = tls;
    }

    /** Empty without TLS. */
    public String cipher() {
        return socket instanceof SSLSocket tls ? tls.getSession().getCipherSuite() : "";
    }

    /** Looks whether the client has left, and keeps whatever it has sent. */
    public boolean isGone() {
        if (!reading.tryLock()) {
            return false;
        }
        try {
            return !receive(1);
        } catch (SocketTimeoutException stillThere) {
            return false;
        } catch (IOException broken) {
            return true;
        } finally {
            reading.unlock();
        }
    }

    /** Whether a write has waited for the client beyond its limit. Sockets have no such timeout. */
    public boolean isStalled() {
        return writing && System.nanoTime() - writeStart > writeNanos;
    }

    /** Never waits, as closing TLS in good order might. */
    public void close() {
        IOUtils.closeQuietly(raw);
    }

    InputStream input() {
        return input;
    }

    void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int count = Math.min(length - done, unsent.length - unsentEnd);
            System.arraycopy(bytes, offset + done, unsent, unsentEnd, count);
            unsentEnd += count;
            done += count;
            if (unsentEnd == unsent.length) {
                flush();
            }
        }
    }

    void flush() throws IOException {
        if (unsentEnd == 0) {
            return;
        }
        writeStart = System.nanoTime();
        writing = true;
        try {
            socket.getOutputStream().write(unsent, 0, unsentEnd);
        } finally {
            writing = false;
            unsentEnd = 0;
        }
    }

    /** Returns false at the end of the stream. */
    private boolean receive(int millis) throws IOException {
        System.arraycopy(received, receivedStart, received, 0, receivedEnd - receivedStart);
        receivedEnd -= receivedStart;
        receivedStart = 0;
        socket.setSoTimeout(millis);
        int count =
                socket.getInputStream().read(received, receivedEnd, received.length - receivedEnd);
        receivedEnd += Math.max(0, count);
        return count >= 0;
    }
}
