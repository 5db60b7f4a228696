package dev.mullion.store.s3;

import java.io.IOException;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.SeekableInputStream;

/** Reads an object by ranged requests, none of which stays open. */
final class Download extends SeekableInputStream {
    /** A request costs more time than this many bytes do, so none asks for fewer. */
    private static final int WINDOW_BYTES = 256 << 10;

    private final Requests requests;
    private final Path path;
    private long length;
    private byte[] window = new byte[0];
    private long windowStart;
    private long position;

    Download(Requests requests, Path path, long length) {
        this.requests = requests;
        this.path = path;
        this.length = length;
    }

    /** Learns the length from the first window. */
    static Download open(Requests requests, Path path) throws IOException {
        Download download = new Download(requests, path, Long.MAX_VALUE);
        download.fetch(WINDOW_BYTES);
        return download;
    }

    @Override
    public void seek(long target) {
        position = target;
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int start, int wanted) throws IOException {
        if (wanted == 0) {
            return 0;
        }
        if (position < length && !inWindow()) {
            fetch(Math.max(wanted, WINDOW_BYTES));
        }
        if (!inWindow()) {
            return -1;
        }
        int at = (int) (position - windowStart);
        int copied = Math.min(wanted, window.length - at);
        System.arraycopy(window, at, target, start, copied);
        position += copied;
        return copied;
    }

    @Override
    public void close() {
        window = new byte[0];
    }

    private boolean inWindow() {
        return position >= windowStart && position < windowStart + window.length;
    }

    /** Near the end it reaches back, so one request gets a whole footer or a whole small file. */
    private void fetch(int bytes) throws IOException {
        long from = Math.max(0, Math.min(position, length - bytes));
        Requests.Range range = requests.get(path, from, bytes);
        windowStart = from;
        window = range.bytes();
        length = range.objectLength();
    }
}
